"""Exports, read by Go's pprof and by the formats' own rules, against the folded stacks of the same recording."""

import json
from collections import Counter

import pytest

from error_checks import assert_error
from export_checks import exported, slices_in_chromium, stacks_in_pprof
from testbed.programs import NEWEST
from testbed.recording import Recording
from testbed.stacks import Stacks

HOSTILE = b'a"b\\c;</script>\x1b[2J;gr\xc3\xb6\xc3\x9fer \xff\xfe;std::vector<int>::at(long) 7\n'


def metrics_of(recording):
    return recording.json("info")["metrics"]


def test_pprof_reads_every_metric(workspace, real):
    path, metrics = exported(real, ".pb.gz"), metrics_of(real)
    assert stacks_in_pprof(workspace, path) == real.stacks(by=metrics[0])
    assert stacks_in_pprof(workspace, path, f"-sample_index={metrics[-1]}") == real.stacks(by=metrics[-1])
    thread = real.json("report", "--threads")["threads"][0]
    assert stacks_in_pprof(workspace, path, f"-tagfocus=tid=^{thread['id']}$").total == thread["total"]


def test_speedscope_has_a_profile_for_each_thread(real):
    document = json.loads(exported(real, ".speedscope.json").read_text())
    names, values = [frame["name"] for frame in document["shared"]["frames"]], Counter()
    for profile in document["profiles"]:
        assert (profile["unit"], profile["endValue"]) == ("nanoseconds", sum(profile["weights"]))
        for sample, weight in zip(profile["samples"], profile["weights"], strict=True):
            values[tuple(names[frame] for frame in sample)] += weight
    assert Stacks(dict(values)) == real.stacks(by=metrics_of(real)[0])
    threads = real.json("report", "--threads")["threads"]
    assert [profile["endValue"] for profile in document["profiles"]] == [each["total"] for each in threads]


def test_a_speedscope_export_reads_back_the_same(real):
    for metric, imported in zip(metrics_of(real)[:: len(metrics_of(real)) - 1], ("cpu", "samples")):
        copy = Recording(real.workspace, exported(real, ".speedscope.json", "--by", metric))
        assert copy.stacks(by=imported) == real.stacks(by=metric)


def test_chromium_slices_nest_add_up_and_lie_within_the_recording(workspace, real):
    if "time" in metrics_of(real):
        path = workspace.folder / "refused.trace.json"
        assert_error(workspace.clrscope("export", real.path, "-o", path), "the chromium format needs samples")
        assert not path.exists()
        return
    events = json.loads(exported(real, ".trace.json").read_text())["traceEvents"]
    stacks, end_ns = slices_in_chromium(events)
    assert stacks == real.stacks()
    [process] = real.json("info")["processes"]
    assert end_ns == pytest.approx(process["duration_ns"], rel=0.3)
    assert {"name": process["name"]} in [event["args"] for event in events if event["name"] == "process_name"]


def test_any_name_stays_text(workspace):
    (workspace.folder / "in.folded").write_bytes(HOSTILE)
    folded = Recording(workspace, workspace.folder / "in.folded")
    names = ['a"b\\c', "</script>\x1b[2J", "größer \ufffd\ufffd", "std::vector<int>::at(long)"]
    frames = json.loads(exported(folded, ".speedscope.json").read_text())["shared"]["frames"]
    assert [frame["name"] for frame in frames] == names
    assert stacks_in_pprof(workspace, exported(folded, ".pb.gz")).values == {tuple(names): 7}


def test_a_stack_of_100_000_frames_overflows_nothing(workspace):
    stack = ";".join(f"f{number % 977}" for number in range(100_000))
    (workspace.folder / "deep.folded").write_text(f"{stack} 3\n")
    deep = Recording(workspace, workspace.folder / "deep.folded")
    back = Recording(workspace, exported(deep, ".speedscope.json"))
    assert back.stacks(by="samples").values == {tuple(stack.split(";")): 3}
    assert exported(deep, ".pb.gz").stat().st_size > 1000
    assert "No method changed" in deep.text("diff", back.path)


def test_record_writes_an_export_beside_the_recording(workspace):
    workspace.clrscope("record", "-o", "app.pb.gz", "--", *NEWEST.scenario("steady", seconds=0.1).command).succeed()
    recording = Recording(workspace, workspace.folder / "app.clrscope")
    assert stacks_in_pprof(workspace, workspace.folder / "app.pb.gz") == recording.stacks()

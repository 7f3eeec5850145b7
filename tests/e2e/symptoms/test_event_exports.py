"""The exports of one recording with every event, read by Go's pprof and against what the program said of itself."""

import json
from collections import Counter

import pytest

from error_checks import assert_error
from export_checks import exported, pprof, slices_in_chromium, stacks_in_pprof
from testbed.programs import NEWEST
from testbed.recording import Recording, record_by_launch

METRICS = ("cpu", "wall", "blocked", "lock", "alloc", "heap", "exception")
KEEP, SWALLOW = "Symptoms.Mixture.Keep(int, int)", "Symptoms.Mixture.Swallow()"


@pytest.fixture(scope="module")
def run(shared_workspace):
    return record_by_launch(shared_workspace, NEWEST.symptom("Mixture"), "-e", "all")


def trace_events(run, *options):
    return json.loads(exported(run.recording, ".trace.json", *options).read_text())["traceEvents"]


@pytest.mark.parametrize("metric, unit", [("wall", "ns"), ("heap", "B"), ("exception", "count")])
def test_pprof_opens_with_the_chosen_metric_in_its_unit(workspace, run, metric, unit):
    path = exported(run.recording, ".pb.gz", "--by", metric)
    assert stacks_in_pprof(workspace, path, unit=unit) == run.recording.stacks(by=metric)


def test_pprof_lasts_as_long_as_the_chosen_time(workspace, run):
    path = exported(run.recording, ".pb.gz", "--from", "250ms", "--to", "750ms")
    assert "Duration: 500ms," in pprof(workspace, path, "-top")


def test_pprof_has_the_lines_and_the_inlined_frames(workspace, run):
    path, truth = exported(run.recording, ".pb.gz"), run.truth["result"]

    def at_line(metric, unit, method, line):
        stacks = stacks_in_pprof(workspace, path, "-lines", f"-sample_index={metric}", unit=unit)
        [name] = {name for name in stacks.names if name.startswith(method) and name.endswith(f"Mixture.cs:{line}")}
        return stacks.through(name)

    assert at_line("exception", "count", SWALLOW, truth["lines"]["throw"]).total == truth["thrown"]
    assert at_line("alloc", "B", KEEP, truth["lines"]["keep"]).total == pytest.approx(truth["kept"], rel=0.1)
    computing = at_line("cpu", "ns", "Symptoms.Mixture.Recurse(", truth["lines"]["compute"])
    assert computing.share_through("Symptoms.Mixture.Stir(int) [inlined]") > 0.5


@pytest.mark.parametrize("metric", METRICS)
def test_speedscope_and_folded_stacks_read_back_the_same(run, metric):
    stacks = run.recording.stacks(by=metric)
    assert stacks.total > 0
    assert (
        Recording(run.recording.workspace, exported(run.recording, ".speedscope.json", "--by", metric)).stacks(
            by=metric
        )
        == stacks
    )
    folded = Recording(run.recording.workspace, exported(run.recording, ".folded", "--by", metric))
    assert folded.stacks("--managed-only", by="samples") == run.recording.stacks("--managed-only", by=metric)


def test_speedscope_has_bytes_and_lines(run):
    document = json.loads(exported(run.recording, ".speedscope.json", "--by", "heap").read_text())
    assert {profile["unit"] for profile in document["profiles"]} == {"bytes"}
    [frame] = [frame for frame in document["shared"]["frames"] if frame["name"] == KEEP]
    assert frame["file"].endswith("Mixture.cs") and frame["line"] == run.truth["result"]["lines"]["keep"]


@pytest.mark.parametrize("metric", ["cpu", "wall", "lock"])
def test_chromium_slices_are_those_of_the_chosen_metric(run, metric):
    stacks, end_ns = slices_in_chromium(trace_events(run, "--by", metric))
    assert stacks == run.recording.stacks(by=metric)
    [process] = run.recording.json("info")["processes"]
    assert end_ns == pytest.approx(process["duration_ns"], rel=0.3)


def test_chromium_has_the_throws_the_collection_the_jit_and_the_heap(run):
    events, truth = trace_events(run, "--by", "exception"), run.truth["result"]
    thrown = Counter()
    for event in (event for event in events if event["ph"] == "i"):
        thrown[tuple(event["args"]["stack"][:2])] += event["args"]["count"]
    assert thrown["[System.TimeoutException]", SWALLOW] == truth["thrown"]
    [induced] = [event for event in events if event["ph"] == "X" and event["args"].get("reason") == "induced"]
    assert induced["name"] == "GC gen 2" and induced["dur"] > 0
    assert sum(event["args"]["methods"] for event in events if event["ph"] == "X" and event["name"] == "JIT") > 8
    heap = [(event["ts"], event["args"]["bytes"]) for event in events if event["ph"] == "C"]
    assert [size for time, size in heap if time < induced["ts"]][-1] == pytest.approx(truth["kept"] / 2, rel=0.2)
    assert heap[-1][1] == pytest.approx(truth["kept"], rel=0.1)


def test_hot_counts_blocked_threads_only_by_wall(workspace, run):
    def counts(*options):
        run.recording.text("export", "--format", "hot", "-o", workspace.folder / "hot", *options)
        lines = (workspace.folder / "hot/Result.HotFunctions.txt").read_text().splitlines()[1:]
        return Counter({name: int(count) for count, name in (line.split("\t") for line in lines)})

    queue, main = "Symptoms.Mixture.Queue()", "Symptoms.Mixture.Run()"
    on_cpu, by_wall = counts("--focus", "Symptoms.*"), counts("--focus", "Symptoms.*", "--by", "wall")
    assert on_cpu[main] == run.recording.stacks(by="samples").through(main).total > 3 * on_cpu[queue]
    # Three threads wait for about as long as the first one runs.
    assert by_wall[queue] == pytest.approx(3 * by_wall[main], rel=0.25)
    refused = workspace.clrscope("export", run.recording.path, "--by", "heap", "--format", "hot", "-o", "refused")
    assert_error(refused, "has no place for 'heap'")

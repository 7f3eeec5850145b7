"""speedscope files as an input, as people and other profilers save them."""

import json

import pytest

from checks import MILLISECOND, WORK
from error_checks import assert_error
from testbed import layout
from testbed.programs import NEWEST
from testbed.recording import Recording

FRAMES = {"frames": [{"name": "main", "file": "a.cs", "line": 1}, {"name": "größer"}, {"name": "c"}]}
SAMPLED = {"type": "sampled", "unit": "milliseconds", "samples": [[0, 1], [0], [0, 1], []], "weights": [1, 0.5, 2, 9]}
EXPECTED = {("main", "größer"): 3 * MILLISECOND, ("main",): MILLISECOND // 2}


def evented(*events, **more):
    return {"unit": "seconds", "events": [dict(zip(("type", "frame", "at"), event)) for event in events], **more}


def saved(workspace, content):
    path = workspace.new_path(".json")
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return Recording(workspace, path)


def file_of(*profiles):
    return {"shared": FRAMES, "profiles": profiles}


@pytest.mark.parametrize(
    "content",
    [
        file_of(SAMPLED),
        json.dumps(file_of(SAMPLED), sort_keys=True, ensure_ascii=False).encode(),
        ("\ufeff\n" + json.dumps(file_of(SAMPLED), indent=2) + "\n\n").replace("\n", "\r\n").encode(),
        {"extra": {"profiles": [[{"unit": 5}]]}, "exporter": None, **file_of(SAMPLED)},
        file_of(evented(("O", 0, 5), ("O", 1, 5.0005), ("C", 1, 5.0035), ("C", 0, 5.0035), endValue="5.0035")),
        file_of(evented(("O", 0, 0), ("O", 1, 0.0005), endValue=0.0035)),
        file_of(evented(("O", 0, 0), ("O", 1, 0.0005), ("C", 0, 0.0035), ("C", 1, 0.00349), ("C", 2, 1))),
        file_of(SAMPLED | {"weights": [1, 0.5, 0, 0]}, evented(("O", 0, 0), ("O", 1, 0), ("C", 0, 0.002))),
    ],
    ids=["clean", "frames last", "from Windows", "more keys", "evented", "left open", "closed out of order", "threads"],
)
def test_every_way_to_save_it_gives_the_same_stacks(workspace, content):
    assert saved(workspace, content).stacks().values == EXPECTED


@pytest.mark.parametrize(
    "content, cause",
    [
        (json.dumps(file_of(SAMPLED), indent=1).encode()[:200], "parse error at line"),
        ({"traceEvents": []}, 'without speedscope\'s "profiles"'),
        ([{"ph": "B"}], "it is not an object"),
        (file_of(SAMPLED | {"weights": [1]}), "profiles[0] has 4 samples and 1 weights"),
        (file_of(SAMPLED, SAMPLED | {"weights": [1, "2"]}), "profiles[1].weights[1] is not a number"),
        (file_of(SAMPLED | {"weights": [1, 1, -1, 1]}), "weights[2] is negative"),
        (file_of(SAMPLED | {"samples": [[0.5]]}), "samples[0][0] is not the number of a frame"),
        (file_of(SAMPLED | {"samples": [[3]] * 4}), "uses frame 3"),
        (file_of(SAMPLED | {"unit": "years"}), "has a unit"),
        (file_of(SAMPLED | {"weights": [1e300] * 4}), "past a limit"),
        (file_of(SAMPLED, SAMPLED | {"unit": "none"}), "one has times, and one counts"),
        (file_of(SAMPLED | {"unit": "none"}), "neither times nor whole numbers"),
        (file_of(evented(("X", 0, 0))), "events[0] needs"),
        (b'{"a":' + b"[" * 1_000_000, "parse error"),
        (json.dumps(file_of(SAMPLED)).encode("utf-16"), "UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_file_is_explained_by_its_place(workspace, content, cause):
    assert_error(workspace.clrscope("report", saved(workspace, content).path), cause)


def test_a_file_past_the_limit_is_refused_unread(workspace):
    path = saved(workspace, b'{"shared":' + b" " * 5000).path
    with path.open("r+b") as file:
        file.truncate(9 << 30)
    assert_error(workspace.clrscope("report", path), "limit of 8 GB")


def test_folded_stacks_may_start_with_a_brace_and_do_not_merge_with_times(workspace):
    folded = saved(workspace, b"{main};[eval] 4\n")
    assert folded.stacks(by="samples").values == {("{main}", "[eval]"): 4}
    assert_error(workspace.clrscope("report", folded.path, saved(workspace, file_of(SAMPLED)).path), "cannot be merged")


def test_dotnet_traces_export_has_plain_names_and_the_programs_time(workspace):
    program = NEWEST.scenario("steady", seconds=1)
    tool = max(layout.DEPS.glob("dotnet-trace-*/dotnet-trace"))
    collect = ("collect", "--format", "speedscope", "-o", "app.nettrace", "--show-child-io", "--", *program.command)
    process = workspace.start(tool, *collect, variables={"DOTNET_ROOT": str(layout.SDK)}).succeed()
    imported = Recording(workspace, workspace.folder / "app.speedscope.json")
    working = imported.stacks().through(WORK)
    assert {stack[0] for stack in working} == {"Scenarios.Program.Main(class System.String[])"}
    assert 0.5 * program.measurements(process)["cpu_ns"] < working.total < 2000 * MILLISECOND
    assert imported.stacks("--focus", "Scenarios.Steady.Work") == working
    assert not imported.stacks().through("CPU_TIME", "Thread (", "UNMANAGED").total


def test_a_large_file_has_a_progress_bar_on_a_terminal_alone(workspace):
    path = saved(workspace, b"a;b;c;d;e;f;g;h;i;j;k;l;m;n;o;p 1\n" * 1_500_000).path
    shown = workspace.clrscope("report", path, columns=80).succeed().stdout
    bars, _, report = shown.rpartition("\r\x1b[K")
    assert "Reading [" in bars and "%" in bars and "1,500,000 samples" in report
    assert workspace.clrscope("report", path).succeed().stderr == ""

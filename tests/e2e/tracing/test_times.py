"""Times in a trace, against the program's own stopwatch, and the reports that read them."""

from os import kill
from signal import SIGKILL

import pytest

from checks import MILLISECOND
from error_checks import assert_error
from testbed import layout
from testbed.programs import NEWEST
from testbed.recording import Recording
from testbed.tracing import start_tracer, trace_by_attach, trace_by_launch
from testbed.waiting import wait_until

TIMING = "Traced.Timing."


@pytest.fixture(scope="session")
def timed(shared_workspace):
    return trace_by_launch(shared_workspace, NEWEST.traced("Timing"), "--small", "--include", f"{TIMING}*")


def methods_of(recording):
    return {method["name"].removeprefix(TIMING): method for method in recording.json("report")["methods"]}


def near(milliseconds):
    return pytest.approx(milliseconds * MILLISECOND, rel=0.2)


def test_time_is_real_time_and_recursion_counts_once(workspace, any_runtime):
    run = trace_by_attach(workspace, any_runtime.traced("Timing"), "--small", "--include", f"{TIMING}*")
    methods = methods_of(run.recording)
    assert methods["Busy()"]["self"] == near(run.truth["busy"])
    assert methods["Asleep()"]["self"] == near(run.truth["asleep"])
    assert methods["Recursing(int)"]["total"] == methods["Recursing(int)"]["self"] == near(run.truth["recursing"])
    assert methods["Run()"]["total"] == sum(method["self"] for method in methods.values())


def test_the_probes_own_time_is_subtracted_and_told(workspace):
    run = trace_by_launch(workspace, NEWEST.traced("Calling"), "--small", "--include", "Traced.Calling.*")
    report = run.recording.json("report")
    facts = report["processes"][0]["trace"]
    # Nearly all of this program's second is spent in probes.
    assert report["total"] + facts["subtracted_ns"] >= 0.99e9
    assert 0 < facts["subtracted_ns"] <= facts["calls"] * (facts["probe_ns"] + 0.01)
    assert facts["subtracted_ns"] > report["total"] / 10
    assert "ns a call;" in run.messages and "was subtracted" in run.messages


@pytest.mark.parametrize("killed", ["tool", "program"])
def test_calls_that_are_still_open_reach_the_file(workspace, killed):
    tracer = start_tracer(workspace, "--small", "--", *NEWEST.traced("Waiting").command)
    tracer.process.wait_for_line("waiting")

    def waited():
        if not tracer.recording.path.stat().st_size:
            return 0
        return tracer.recording.stacks(by="time").ending_in("Traced.Waiting.Inner").total

    wait_until(lambda: waited() > 1000 * MILLISECOND, "a second of the open call")
    if killed == "program":
        kill(tracer.recording.json("info")["processes"][0]["pid"], SIGKILL)
    else:
        tracer.process.signal(SIGKILL)
    tracer.process.wait()
    assert waited() > 1000 * MILLISECOND
    assert tracer.recording.calls() == {f"Traced.Waiting.{name}()": 1 for name in ("Run", "Outer", "Inner")}


def test_every_view_has_the_calls(timed):
    read = timed.recording.json
    assert [(node["depth"], node["calls"]) for node in read("report", "--tree", "--focus", "*.Busy")["tree"]] == [
        (0, 0),
        (1, 10),
    ]
    [match] = read("report", "--callers", "*.Recursing")["matches"]
    assert {caller["name"]: caller["calls"] for caller in match["callers"]} == {
        f"{TIMING}Run()": 1,
        f"{TIMING}Recursing(int)": 4,
    }
    [group] = read("report", "--group-by", "type", "--by", "calls")["methods"]
    assert (group["name"], group["self"], group["calls"]) == ("Traced.Timing", 26, 26)
    for view in ([], ["--tree"], ["--threads"], ["--callees", "*.Run"]):
        assert " Calls " in timed.recording.text("report", *view).split("was subtracted")[1]
    assert "26 in " in timed.recording.text("info")


def test_an_export_adds_up_to_the_report(timed):
    assert timed.recording.stacks(by="time").total == timed.recording.json("report")["total"]
    assert timed.recording.stacks(timed.recording.path, by="calls").total == 2 * 26


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["report", "--by", "cpu"], "It has: time, calls."),
        (["report", "--from", "1s"], "--from needs samples"),
        (["report", "--thread", "*", "--from", "1s"], "--from needs samples"),
        (["report", "--tiers"], "--tiers needs samples"),
        (["export", "--format", "hot", "-o", "hot"], "the hot format needs samples"),
        (["report", layout.ROOT / "tests/recordings/format-1.clrscope"], "cannot be merged with sampled stacks"),
    ],
)
def test_what_a_trace_cannot_serve_is_an_error(workspace, timed, arguments, cause):
    assert_error(workspace.clrscope(*arguments, timed.recording.path), cause)


def test_a_trace_of_format_1_opens(workspace):
    kept = Recording(workspace, layout.ROOT / "tests/recordings/format-1-trace.clrscope")
    calls = {"Run()": 1, "Busy()": 10, "Asleep()": 10, "Recursing(int)": 5}
    assert {name: method["calls"] for name, method in methods_of(kept).items()} == calls
    assert methods_of(kept)["Busy()"]["self"] == near(200)

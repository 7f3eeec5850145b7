"""The ClrScope assembly, against the program's own stopwatch and counters."""

import json
import zipfile

import pytest
from trace_checks import calls_in, plain

from testbed import layout
from testbed.programs import NEWEST
from testbed.recording import Recording
from testbed.tracing import run_again, start_gated, start_tracer, trace_by_launch

READING = "Traced.Reading."
OWN = ("--small", "--include", "Traced.*")


def near(milliseconds):
    return pytest.approx(milliseconds, rel=0.25)


def shape_of(nodes):
    return [(plain(node["Name"]).split(".")[-1], node["Calls"], shape_of(node["Children"])) for node in nodes]


def check_stats(stats):
    truth = stats["truth"]
    assert truth["callsBefore"] == 1
    # Run began before the figures were cleared, and Elsewhere ran on another thread.
    [run] = stats["tree"]
    assert shape_of([run]) == [("Run", 0, [("Heavy", 8, []), ("LightAsync", 4, []), ("Tiny", 4, [])])]
    heavy, light, _ = run["Children"]
    for node, timed in ((heavy, truth["heavy"]), (light, truth["light"])):
        assert 0.95 * timed["inside"] < node["Time"] < 1.05 * timed["around"]
    assert run["Percent"] == pytest.approx(100) and run["Time"] == pytest.approx(stats["elapsed"], rel=0.05)
    assert heavy["Percent"] == pytest.approx(100 * heavy["Time"] / run["Time"], abs=0.01)

    first, *_ = entries = stats["list"]
    assert (first["Name"], first["Method"], first["Calls"]) == (f"{READING}Heavy<T>(T)", "Heavy", 8)
    assert [entry["Time"] for entry in entries] == sorted((entry["Time"] for entry in entries), reverse=True)
    assert sum(entry["Percent"] for entry in entries) == pytest.approx(100)
    tiny = next(entry for entry in entries if entry["Method"] == "Tiny")
    assert ("Tiny" in stats["text"]) == (tiny["Percent"] >= 1)
    assert f"8    {READING}Heavy<T>(T)\n" in stats["text"]


def test_a_thread_reads_its_own_tree_and_the_recording_keeps_all(workspace, any_runtime, trace):
    run = trace(workspace, any_runtime.traced("Reading"), *OWN)
    check_stats(run.truth)
    assert calls_in(run, READING)["Before"] == 1


def test_it_works_with_no_tool(workspace, runtime):
    output = workspace.folder / "own.clrscope"
    lines = workspace.clrscope("env", "trace", *OWN, "--exclude", "*.Before2", "-o", output).succeed().stdout
    variables = dict(line.split("=", 1) for line in lines.splitlines())
    check_stats(json.loads(workspace.output_of(*runtime.traced("Reading").command, variables=variables))["result"])
    assert Recording(workspace, output).calls()[f"{READING}Heavy<T>(T)"] == 8


def test_without_the_agent_it_does_nothing(workspace, any_runtime):
    def result_of(name):
        printed = json.loads(workspace.output_of(*any_runtime.traced(name).command))
        assert not printed["is_recording"]
        return printed["result"]

    stats, sections = result_of("Reading"), result_of("Sections")
    assert (stats["elapsed"], stats["tree"], stats["list"], sections["slow"], sections["sections"]) == (
        0,
        [],
        [],
        [],
        [],
    )


def test_it_loads_on_mono_for_a_program_of_net_framework_462(workspace):
    assert workspace.output_of("mono", layout.PROGRAMS / "Legacy/Legacy.exe").startswith(
        "False 0 0 0 0\nElapsed: 0.000 ms"
    )


def test_it_is_installed_and_packed(installed):
    assembly = (installed / "lib/clrscope/ClrScope.dll").read_bytes()
    with zipfile.ZipFile(max((layout.BUILD / "packages").glob("ClrScope.*.nupkg"))) as package:
        assert package.read("lib/net462/ClrScope.dll") == assembly
        assert "lib/netstandard2.0/ClrScope.dll" in package.namelist()


def test_a_pause_limits_a_trace(workspace, any_runtime, trace):
    run = trace(workspace, any_runtime.traced("Pausing"), *OWN)
    assert calls_in(run, "Traced.Pausing.") == {"Run": 1, "Wanted": 3}
    times = run.recording.stacks(by="time")
    assert times.share_through("Traced.Pausing.Wanted") > 0.6 and times.through("Traced.Pausing.Wanted").total >= 179e6
    assert "The program called Profiler.Pause()" in run.messages


def test_a_pause_limits_samples(workspace, any_runtime, trace):
    run = trace(workspace, any_runtime.traced("Pausing"), verb="record")
    stacks = run.recording.stacks()
    assert stacks.through("Traced.Pausing.Unwanted").total == 0 < stacks.through("Traced.Pausing.Wanted").total
    assert "The program called Profiler.Pause()" in run.messages and "cover only" not in run.messages


@pytest.fixture(scope="session")
def sections(shared_workspace, any_runtime, trace):
    return trace(shared_workspace, any_runtime.traced("Sections"), *OWN).truth


def slowest(truth, name):
    return max((run for run in truth["slow"] if run["Name"] == name), key=lambda run: run["Elapsed"])


def test_a_section_keeps_its_count_p99_and_maximum(sections):
    kept = {section["Name"]: section for section in sections["sections"]}
    assert {name: kept[name]["Count"] for name in kept} == {"": 300, " crossing": 3, " staying": 3, " failing": 3}
    times = sorted(sections["times"])
    assert kept[""]["Max"] == near(times[-1])
    assert times[296] <= kept[""]["P99"] < times[-1] / 2


def test_the_sink_gets_the_tree_of_a_slow_run_alone(sections):
    assert all(run["Elapsed"] > run["P99"] for run in sections["slow"]) and len(sections["slow"]) < 60
    run = slowest(sections, "")
    assert shape_of(run["Tree"]) == [("Rare", 2, []), ("Usual", 1, [])]
    assert run["Tree"][0]["Time"] == near(sections["times"][250])
    assert "Traced.Sections.Rare()" in run["Text"]


def test_a_section_that_crosses_an_await_has_its_time_and_no_tree(sections):
    crossing, staying = slowest(sections, " crossing"), slowest(sections, " staying")
    assert crossing["Elapsed"] > 290 and (crossing["HasTree"], crossing["Tree"]) == (False, [])
    assert staying["HasTree"] and shape_of(staying["Tree"]) == [("Rare", 1, [])]


def test_sections_start_again_with_each_recording(workspace):
    target = start_gated(workspace, NEWEST.traced("Sections"))
    for _ in range(2):
        tracer = start_tracer(workspace, "-p", target.pid)
        assert run_again(target, "traced")["sections"][0]["Count"] == 300
        tracer.stop()


def test_under_sampling_sections_are_timed_without_trees(workspace):
    truth = trace_by_launch(workspace, NEWEST.traced("Sections"), verb="record").truth
    assert slowest(truth, "")["Elapsed"] >= 300 and not any(run["HasTree"] for run in truth["slow"])

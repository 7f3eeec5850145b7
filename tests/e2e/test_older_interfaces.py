"""The agent's code for .NET Framework, run on a CoreCLR whose later interfaces are hidden from it."""

import json
from pathlib import Path

import pytest

from checks import MILLISECOND, assert_unharmed
from error_checks import assert_error
from testbed import layout
from testbed.programs import NEWEST, RUNTIMES, Program, single_file_traced
from testbed.recording import record_by_attach, record_by_launch
from testbed.tracing import run_again, start_gated, trace_by_launch
from testbed.watching import watch_by_launch, wrong_moving_calls

NET462, NET472 = 7, 8
SOURCES = Path(__file__).with_name("domains")
TAKE = "Plugin.Entry.Take(Order, Place)"


def as_framework(program, info_version=NET462):
    """Which also compiles each method once."""
    return program.under("env", f"CLRSCOPE_INTERNAL_INFO_VERSION={info_version}", "DOTNET_TieredCompilation=0")


def counts_in(run, start):
    calls = run.recording.calls()
    names = {
        name: name.removeprefix(start).replace("Box<T>.", "").partition("(")[0].partition("<")[0] for name in calls
    }
    return {names[name]: calls[name] for name in calls if names[name] in run.truth["counts"]}


def test_samples_by_launch_match_the_threads_clock(workspace):
    run = record_by_launch(workspace, as_framework(NEWEST.scenario("phases", seconds=1.5)))
    truth = run.truth["phases"]
    stacks = run.recording.stacks()
    for phase in ("Arithmetic", "TinyCalls"):
        seen = stacks.through(f"Scenarios.Phases.{phase}(").total
        assert seen == pytest.approx(truth[phase], rel=0.15, abs=40 * MILLISECOND), phase
    assert run.recording.json("info")["processes"][0]["runtime"] == ".NET Framework"


@pytest.mark.parametrize("info_version", [NET462, NET472])
def test_after_an_attach_methods_are_named_and_dynamic_ones_from_472_on(workspace, info_version):
    run = record_by_attach(workspace, as_framework(NEWEST.scenario("names", seconds=0), info_version))
    names = run.recording.stacks().names
    assert {"Scenarios.SharedBox<T>.Lid.Close(T)", "Emitted.Robot.Walk()", "Plugin.Entry.SumBelow(int)"} <= names
    assert run.truth["unloaded"] == run.truth["rounds"]
    assert ("LateDynamicMethod" in names) == (info_version == NET472)
    assert ("does not name dynamic methods" in run.messages) == (info_version == NET462)


@pytest.mark.parametrize("runtime", [RUNTIMES[0], NEWEST], indirect=True, ids=str)
def test_every_shape_of_method_is_counted_exactly(workspace, output_alone, runtime):
    program = runtime.traced("Shapes")
    run = trace_by_launch(workspace, as_framework(program), "--small")
    assert counts_in(run, "Traced.Shapes.") == run.truth["counts"]
    assert run.truth["sum"] == json.loads(output_alone(*program.command))["result"]["sum"]
    assert "dynamic methods are not traced" in run.messages


def test_a_method_that_precompiled_code_has_inlined_is_counted(workspace):
    app = single_file_traced("Choices")
    run = trace_by_launch(workspace, as_framework(app), "--include", "System.Version.get_MinorRevision")
    assert run.recording.calls() == {"System.Version.get_MinorRevision()": 2}


def test_a_delayed_trace_counts_methods_that_ran_before_it(workspace):
    program = as_framework(NEWEST.traced("Shapes")).gated()
    path = workspace.new_path(".clrscope")
    tracer = workspace.clrscope(
        "trace", "--delay", "3s", "--include", "Traced.Shapes.Recurse", "-o", path, "--", *program.command
    )
    tracer.wait_for_line("ready")
    truth = run_again(tracer, "traced")
    program.finish(tracer)
    [method] = json.loads(workspace.clrscope("report", path, "--json").succeed().stdout)["methods"]
    # A slow machine may still be in the first round when the delay ends.
    assert truth["counts"]["Recurse"] <= method["calls"] <= 2 * truth["counts"]["Recurse"]
    assert "Traced 1 method" in tracer.stderr


def test_the_managed_api_pauses_samples(workspace):
    run = trace_by_launch(
        workspace, as_framework(NEWEST.traced("Pausing").under("env", "DOTNET_JitNoInline=1")), verb="record"
    )
    stacks = run.recording.stacks()
    assert stacks.through("Traced.Pausing.Unwanted").total == 0 < stacks.through("Traced.Pausing.Wanted").total


def test_values_are_right_while_the_collector_moves_them(workspace):
    watched = watch_by_launch(
        workspace, as_framework(NEWEST.traced("Moving")), "*.Moving.Check", "--rate", 1_000_000, "--depth", 3
    )
    assert len(watched.calls) == watched.truth["calls"] and watched.truth["collections"] > 20
    assert wrong_moving_calls(watched.calls) == []


def test_a_program_that_does_everything_at_once_survives_a_watch(workspace):
    program = as_framework(NEWEST.scenario("chaos", seconds=1))
    watcher = workspace.clrscope(
        "watch", "Scenarios.*", "--locals", "-o", "calls.txt", "--", *program.command
    ).succeed()
    assert_unharmed(program.measurements(watcher))
    assert "Showed 0 calls" not in watcher.stderr


def test_probes_are_refused_after_an_attach_and_the_program_can_still_be_sampled(workspace):
    program = as_framework(NEWEST.traced("Choices"))
    target = start_gated(workspace, program)
    for command, cure in (("trace",), "clrscope trace -- "), (("watch", "*.Long"), "clrscope watch GLOB -- "):
        refused = workspace.clrscope(*command, "-p", target.pid)
        assert_error(refused, ".NET Framework cannot add probes to a running program")
        assert cure in refused.stderr
    workspace.clrscope("record", "-p", target.pid, "-d", "100ms").succeed()
    assert run_again(target, "now")["counts"]
    program.finish(target)


@pytest.fixture(scope="module")
def host(shared_workspace):
    """Makes the command of a host for its steps. Its assemblies refer to mscorlib, as .NET Framework's do."""
    folder = shared_workspace.folder
    system_runtime = max(layout.SDK.glob("packs/Microsoft.NETCore.App.Ref/10.*/ref/net10.0/System.Runtime.dll"))
    shared_workspace.output_of("mcs", "-out:Host.exe", SOURCES / "Host.cs")
    shared_workspace.output_of("mcs", "-out:Plugin.dll", "-target:library", SOURCES / "Plugin.cs")
    alone = ("-nostdlib", "-noconfig", f"-reference:{system_runtime}")
    shared_workspace.output_of("mcs", "-out:mscorlib.dll", "-target:library", *alone, SOURCES / "AppDomain.cs")
    (folder / "mscorlib.dll").rename(folder / "stand-in.dll")
    start = (NEWEST.dotnet, "exec", "--runtimeconfig", layout.PROGRAMS / "Traced/Traced.runtimeconfig.json")
    paths = {"plugin": folder / "Plugin.dll"}
    return lambda *steps: as_framework(
        Program((*start, folder / "Host.exe", *(paths.get(step, step) for step in steps)), NEWEST.major_version)
    )


def test_copies_of_an_assembly_are_one_in_a_trace(shared_workspace, host):
    run = trace_by_launch(shared_workspace, host(*["plugin"] * 5), "--include", "Plugin.Entry.Take")
    assert run.truth == {"calls": 15, "unloaded": 5}
    assert run.recording.calls() == {TAKE: 15}
    assert "Traced 1 method" in run.messages


def test_structs_in_fields_are_read_in_each_copy(shared_workspace, host):
    watched = watch_by_launch(shared_workspace, host(*["plugin"] * 3), "Plugin.Entry.Take", "--depth", 4)
    assert watched.truth == {"calls": 9, "unloaded": 3}
    for number, call in zip(range(9), watched.calls, strict=True):
        place = {"$type": "Place", "Shelf": number, "Name": f"p{number}"}
        pair = {"$type": "KeyValuePair<string, Place>", "key": "k", "value": place}
        order = {"$type": "Order", "From": place, "Pair": pair, "Weight": number}
        assert (call["arguments"], call["result"]) == ({"order": order, "place": place}, 2 * number)


def test_what_loads_in_a_partly_trusted_domain_gets_no_probes(shared_workspace, host):
    steps = ("trust=True", "plugin", "trust=False", "plugin", "trust=True", "plugin")
    run = trace_by_launch(shared_workspace, host(*steps), "--include", "Plugin.Entry.Take")
    assert run.truth["calls"] == 9
    assert run.recording.calls() == {TAKE: 6}
    assert "is in a partly trusted AppDomain" in run.messages

"""The agent records beside a profiler that has the main slot, and says what it cannot do there."""

import re
from pathlib import Path

import pytest
from container import contain, inside, record_steady

from checks import WORK, assert_unharmed, needs_root
from error_checks import assert_error
from foreign import FOREIGN, class_id, run_foreign, said
from testbed.periods import Periods
from testbed.programs import NEWEST, RUNTIMES
from testbed.recording import Recording, attach, record_by_attach, record_by_launch, start_recorder
from testbed.waiting import wait_until

LOST = "trace, watch, --async and the ClrScope assembly's calls do not work"


def vendor(*behaviour, library=FOREIGN):
    return {
        "CORECLR_ENABLE_PROFILING": "1",
        "CORECLR_PROFILER": f"{{{class_id(*behaviour)}}}",
        "CORECLR_PROFILER_PATH": str(library),
    }


def unwrapped(text):
    return re.sub(r"\s+", " ", text)


@pytest.mark.parametrize("runtime", [RUNTIMES[0], NEWEST], ids=str)
def test_every_event_is_recorded_after_an_attach(workspace, runtime):
    program = runtime.symptom("Events", shuffled=int(runtime.major_version < 10))
    run = record_by_attach(workspace, program, "-e", "all", variables=vendor())
    truth = run.truth["result"]

    def by_site(metric, owner, sites):
        stacks = run.recording.stacks(by=metric)
        return {site: stacks.through(f"Symptoms.{owner}.{site}(").total for site in sites}

    assert by_site("exception", "Throwing", truth["thrown"]) == truth["thrown"]
    assert by_site("alloc", "Allocating", truth["allocated"]) == pytest.approx(truth["allocated"], rel=0.15)
    assert by_site("heap", "Keeping", truth["kept"]) == pytest.approx(truth["kept"], rel=0.15)
    for metric in ("lock", "wall"):
        waits = by_site(metric, "Contending", truth["waited_ns"])
        assert all(waits[site] > 0.7 * waited for site, waited in truth["waited_ns"].items()), waits
    assert LOST in unwrapped(run.messages)


@needs_root
def test_what_needs_rewriting_is_refused_and_the_other_profiler_works_on(workspace):
    target = contain(workspace, inside(NEWEST).scenario("steady"), variables=vendor(library="/app/libforeign.so"))
    assert_error(start_recorder(workspace, "-p", target.pid, verb="trace").process, "as a trace must")
    assert_error(workspace.clrscope("watch", "Scenarios.*", "-p", target.pid), "as a watch must")
    calls = len(said(target.process, "called"))
    recording = record_steady(workspace, target.pid, "--async", "-e", "cpu,exception")
    assert "awaits cannot be followed beside another profiler" in unwrapped(recording.text("info"))
    # It hears of each thread that calls the runtime, as the agent's for events does.
    assert len(said(target.process, "called")) > calls
    late = Periods.start(workspace, "200ms", "-p", target.pid).wait_for_more(2).stop().recordings()[1]
    assert LOST in unwrapped(late.text("info")) and late.stacks().through(WORK).total > 0
    assert LOST in unwrapped(workspace.clrscope("top", "-p", target.pid, "-d", "100ms").succeed().stderr)
    assert_error(workspace.clrscope(*run_foreign(), "-p", target.pid), "another profiler is loaded in it")
    target.assert_has_one_agent()
    target.finish()


def test_a_launch_keeps_the_other_profiler(workspace, runtime):
    program = runtime.scenario("steady", seconds=0.2)
    run = record_by_launch(workspace, program, variables=vendor())
    assert f"foreign: {run.truth['pid']} initialised" in run.messages and LOST in unwrapped(run.messages)
    assert run.recording.stacks().through(WORK).total == pytest.approx(run.truth["cpu_ns"], rel=0.3, abs=4e7)
    assert_error(workspace.clrscope("trace", "--", *program.command, variables=vendor()), "loads another profiler")


def test_a_program_records_itself_beside_one_that_declines_it(workspace):
    path = workspace.new_path(".clrscope")
    lines = workspace.clrscope("env", "record", "--beside", "-o", path).succeed().stdout.splitlines()
    variables = vendor("declines_the_root") | dict(line.split("=", 1) for line in lines)
    program = NEWEST.scenario("steady", seconds=0.2)
    program.finish(program.start(workspace, variables))
    recording = Recording(workspace, path)
    assert (workspace.folder / "declined").exists() and recording.stacks().through(WORK).total > 0
    # Only the runtime's callbacks tell of this.
    assert recording.json("info")["processes"][0]["jit"]["methods"] > 0


def test_the_other_profiler_may_leave_during_a_recording(workspace):
    program = NEWEST.scenario("chaos", gated=1)
    target = program.start(workspace, {"DOTNET_ProfAPI_DetachMinSleepMs": "1"})
    workspace.clrscope("run", "--profiler", FOREIGN, "--clsid", class_id("detaches"), "-p", target.pid).succeed()
    first = attach(workspace, target.pid)
    target.send("go\n")
    wait_until(lambda: FOREIGN.name not in Path(f"/proc/{target.pid}/maps").read_text(), "the profiler to leave")
    assert LOST in unwrapped(first.stop().text("info"))
    later = start_recorder(workspace, "-p", target.pid, "-d", "500ms").finish()
    assert later.json("info")["processes"][0]["jit"]["methods"] > 0
    assert_unharmed(program.finish(target))

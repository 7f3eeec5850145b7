"""A launch takes in the .NET processes that the command starts, and does not wait for those that outlive it."""

import shlex
import shutil
from pathlib import Path

import pytest

from checks import MILLISECOND, WORK, assert_goes_inert, assert_saw_steady_work, let_work
from testbed import layout, procfs
from testbed.programs import NEWEST, RUNTIMES
from testbed.recording import attach, record_by_launch, start_recorder
from testbed.waiting import wait_until


def shell_words(program):
    return shlex.join(map(str, program.command))


@pytest.fixture
def own_build_servers(workspace):
    """Variables that keep a build from using, or being used by, any other on the machine."""
    server = f"{workspace.folder.name}-compiler"
    yield {"SharedCompilationId": server, "MSBUILDDISABLENODEREUSE": "1", "UseSharedCompilation": "true"}
    # The compiler server's socket is always there, whatever TMPDIR says.
    Path("/tmp", server).unlink(missing_ok=True)


def test_child_processes_are_recorded_apart(workspace, runtime):
    run = record_by_launch(workspace, runtime.scenario("children", count=2, seconds=0.4))
    for child in run.truth["children"]:
        assert_saw_steady_work(run.recording.stacks("--process", child["pid"]), child["cpu_ns"])
        assert str(child["pid"]) in run.recording.text("report")
    assert run.recording.stacks("--process", run.truth["pid"]).through(WORK).total == 0


def test_a_script_may_run_several_runtimes_at_once(workspace):
    programs = [runtime.scenario("steady", seconds=0.7) for runtime in RUNTIMES]
    script = (
        "".join(f"{shell_words(program)} >{program.major_version}.out &\n" for program in programs) + "wait; exit 7"
    )
    recorder = start_recorder(workspace, "--", "sh", "-c", script)
    assert recorder.process.wait() == 7
    for program in programs:
        truth = program.measurements(workspace.start("cat", f"{program.major_version}.out"))
        assert_saw_steady_work(recorder.recording.stacks("--process", truth["pid"]), truth["cpu_ns"])


def test_a_survivor_goes_inert_and_can_be_attached_to(workspace):
    script = f"{shell_words(NEWEST.scenario('steady', seconds=600))} & read line"
    recorder = start_recorder(workspace, "--", "sh", "-c", script)
    recorder.process.wait_for_line("ready")
    [survivor] = [pid for pid in recorder.process.descendants() if procfs.has_agent(pid)]
    let_work(survivor, 300 * MILLISECOND)
    recorder.process.send("\n")
    assert recorder.finish().stacks().through(WORK).total > 200 * MILLISECOND

    assert_goes_inert(survivor)
    again = attach(workspace, survivor)
    let_work(survivor, 300 * MILLISECOND)
    assert again.stop().stacks().through(WORK).total > 200 * MILLISECOND


def test_a_program_that_starts_after_the_tool_has_gone_runs_as_usual(workspace):
    late = NEWEST.scenario("steady", seconds=0.1)
    script = f"{shell_words(NEWEST.scenario('exit'))}; (until test -e go; do sleep 0.1; done; {shell_words(late)}) &"
    process = start_recorder(workspace, "--", "sh", "-c", script).process.succeed()
    messages = process.stderr
    (workspace.folder / "go").touch()
    wait_until(lambda: not process.descendants(), "the late program to end")
    assert late.measurements(process)["cpu_ns"] > 0
    assert process.stderr == messages


def test_dotnet_run_shows_the_program_and_not_its_build(workspace, own_build_servers):
    shutil.copytree(
        layout.ROOT / "examples/demo", workspace.folder / "demo", ignore=shutil.ignore_patterns("bin", "obj")
    )
    command = (layout.SDK / "dotnet", "run", "--project", "demo", "--configuration", "Release")
    recorder = start_recorder(workspace, "--", *command, variables=own_build_servers)
    stacks = recorder.finish().stacks()
    assert "200,000 orders" in recorder.process.stdout
    assert stacks.share_through("Demo.") > 0.5
    assert stacks.through("Demo.Customers.CountLikelyDuplicates(").total > 0
    assert stacks.through("Microsoft.Build.", "Microsoft.CodeAnalysis.").total == 0

    [server] = [pid for pid in recorder.process.descendants() if "VBCSCompiler" in procfs.command_line(pid)]
    assert_goes_inert(server)
    assert recorder.recording.stacks("--process", server).through("Microsoft.CodeAnalysis.").total > 0


def test_dotnet_test_shows_the_tests(workspace, own_build_servers):
    shutil.copytree(layout.ROOT / "tests/programs/UnitTests", workspace.folder / "tests")
    recorder = start_recorder(workspace, "--", layout.SDK / "dotnet", "test", "tests", variables=own_build_servers)
    stacks = recorder.finish().stacks()
    assert "Passed!" in recorder.process.stdout
    assert stacks.through("UnitTests.PrimeTests.CountPrimes(int)").total > 50 * MILLISECOND
    assert stacks.through("Microsoft.Build.", "Microsoft.CodeAnalysis.").total == 0

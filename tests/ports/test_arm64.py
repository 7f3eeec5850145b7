"""The arm64 tool and agent on the real arm64 runtimes, under qemu-user."""

from pathlib import Path

from event_checks import by_site
from stack_checks import CHAINS, assert_chains_are_exact
from trace_checks import assert_counts_equal

from testbed import layout
from testbed.programs import Program
from testbed.recording import Recording, Run
from testbed.watching import calls_in_file, wrong_moving_calls

BUILD = layout.BUILD / "linux-arm64"
HOME = layout.DEPS / "linux-arm64"
LIBRARIES = f"{HOME}/libraries/usr/lib/aarch64-linux-gnu:{HOME}/libraries/usr/lib:/usr/aarch64-linux-gnu/lib"
QEMU = ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-E", f"LD_LIBRARY_PATH={LIBRARIES}")
TOOL = (*QEMU, BUILD / "bin/clrscope")
SCENARIOS = BUILD / "programs/Scenarios/Scenarios.dll"
TRACED = layout.PROGRAMS / "Traced/Traced.dll"


def launch(workspace, version, options, *arguments):
    """Gives the tool's file, which the x64 tool then reads, and what the program measured."""
    program = Program((*QEMU, HOME / f"dotnet-{version}/dotnet", *arguments), version)
    path = workspace.new_path(".clrscope")
    tool = workspace.start(*TOOL, *options, "-o", path, "--", *program.command).succeed()
    return Recording(workspace, path), program.measurements(tool)


def test_stacks_are_whole_through_frameless_and_native_frames(workspace, version):
    recording, _ = launch(workspace, version, ["record"], SCENARIOS, "stacks", "seconds=4")
    stacks = recording.stacks().through("Scenarios.Stacks.Round(")
    kinds = ("Frameless", "LargeFrame", "StackAlloc", "Callback")
    assert_chains_are_exact(stacks, [chain for chain in CHAINS if chain.startswith(kinds)])
    assert stacks.share_rooted() > 0.99
    assert "linux-arm64" in recording.text("info")


def test_exceptions_are_counted_by_their_stacks(workspace):
    symptoms = layout.PROGRAMS / "Symptoms/Symptoms.dll"
    recording, truth = launch(workspace, 10, ["record", "-e", "exception"], symptoms, "Events", "only=thrown")
    thrown = truth["result"]["thrown"]
    assert by_site(recording.stacks(by="exception"), "Throwing", thrown) == thrown


def test_calls_are_counted_exactly(workspace, version):
    recording, truth = launch(workspace, version, ["trace", "--small"], TRACED, "Shapes")
    assert_counts_equal(Run(recording, truth["result"], ""), "Traced.Shapes.")


def test_watched_values_stay_right_while_the_collector_moves_them(workspace, version):
    workspace.environment["CALLS"] = "300"
    options = ["watch", "*.Moving.Check", "--json", "--rate", 1_000_000, "--depth", 3]
    watched, _ = launch(workspace, version, options, TRACED, "Moving")
    calls = calls_in_file(watched.path)
    assert sorted(call["arguments"]["number"] for call in calls) == list(range(300))
    assert wrong_moving_calls(calls) == []


def test_a_running_program_is_recorded_and_runs_on(workspace, version):
    program = Program((*QEMU, HOME / f"dotnet-{version}/dotnet", SCENARIOS, "steady"), version)
    target = program.start(workspace)
    # The socket's name holds the process's start time, of which qemu-user gives its guest an estimate.
    (socket,) = workspace.folder.glob(f"dotnet-diagnostic-{target.pid}-*-socket")
    started = Path(f"/proc/{target.pid}/stat").read_text().rpartition(")")[2].split()[19]
    socket.rename(workspace.folder / f"dotnet-diagnostic-{target.pid}-{started}-socket")

    path = workspace.new_path(".clrscope")
    workspace.start(*TOOL, "record", "-p", target.pid, "-d", 2, "-o", path).succeed()
    work = Recording(workspace, path).stacks().through("Scenarios.Steady.Work(")
    assert work.total > 0 and work.share_rooted() > 0.99
    program.finish(target)

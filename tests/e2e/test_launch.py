"""A launched program behaves as it would alone, and the recording ends when it should."""

import os
import re
import signal

import pytest

from checks import MILLISECOND, SECOND, WORK
from checks import assert_goes_inert, assert_saw_steady_work, each_stop_signal, let_work
from testbed import procfs
from testbed.programs import NEWEST
from testbed.recording import Recording, attach, record_by_launch, start_recorder
from testbed.stacks import Stacks
from testbed.waiting import wait_until


def launch_steady(workspace, *options):
    """The recorder, and the id of its program, which works until its input closes."""
    recorder = start_recorder(workspace, *options, "--", *NEWEST.scenario("steady").command)
    recorder.process.wait_for_line("ready")
    [pid] = recorder.process.descendants()
    return recorder, pid


@pytest.mark.parametrize("code", [0, 1, 2, 42])
def test_the_exit_code_is_the_programs(workspace, code):
    assert start_recorder(workspace, "--", *NEWEST.scenario("exit", code=code).command).process.wait() == code


def test_input_and_output_are_the_programs(workspace):
    text = "first line\nsecond, \N{SNOWMAN} and no newline"
    process = start_recorder(workspace, "--", *NEWEST.scenario("echo").command).process
    process.send(text)
    process.close_input()
    assert process.succeed().stdout == text
    assert "echo is done\n" in process.stderr


def test_the_program_inherits_no_files_or_signal_settings_from_the_tool(workspace):
    script = 'ls /proc/self/fd; grep -E "^Sig(Blk|Ign)" /proc/self/status; exec "$@"'
    command = ("sh", "-c", script, "sh", *NEWEST.scenario("exit").command)
    assert start_recorder(workspace, "--", *command).process.succeed().stdout == workspace.output_of(*command)


def test_a_program_that_exits_at_once_gives_a_recording(workspace, runtime):
    recording = start_recorder(workspace, "--", *runtime.scenario("exit").command).finish()
    assert recording.stacks().total > 0
    assert "Scenarios" in recording.text("info")


@pytest.mark.parametrize("how", ["throw", "abort", "segv"])
def test_a_crash_is_the_same_crash_and_leaves_a_recording(workspace, runtime, how):
    command = ("prlimit", "--core=0", *runtime.scenario("crash", how=how, seconds=0.8).command)
    alone = workspace.start(*command[:-1], "seconds=0")
    recorder = start_recorder(workspace, "--", *command)
    assert alone.wait() < 0
    assert recorder.process.wait() == 128 - alone.wait()
    assert alone.stderr in recorder.process.stderr
    assert recorder.recording.stacks().through(WORK).total > 0


def test_the_default_name_has_the_program_and_its_id(workspace):
    program = NEWEST.scenario("steady", seconds=0.2)
    process = workspace.clrscope("record", "--", *program.command).succeed()
    truth = program.measurements(process)
    [path] = workspace.folder.glob("*.clrscope")
    assert re.fullmatch(rf"Scenarios-{truth['pid']}-[-\dT_]+\.clrscope", path.name)
    assert_saw_steady_work(Recording(workspace, path).stacks(), truth["cpu_ns"])


def test_it_ends_with_the_top_methods_and_the_next_command(workspace):
    run = record_by_launch(workspace, NEWEST.scenario("steady", seconds=0.5))
    assert "Scenarios.Burn.Steps(int)" in run.messages
    assert f"clrscope report {run.recording.path}" in run.messages
    assert "\x1b" not in run.messages and "\r" not in run.messages


def test_an_output_with_an_exports_ending_writes_both(workspace):
    workspace.clrscope("record", "-o", "app.folded", "--", *NEWEST.scenario("steady", seconds=0.3).command).succeed()
    [path] = workspace.folder.glob("*.clrscope")
    assert Stacks.parse((workspace.folder / "app.folded").read_text()) == Recording(workspace, path).stacks()


def test_after_the_duration_the_program_runs_on_unsampled_and_is_waited_for(workspace):
    recorder, pid = launch_steady(workspace, "-d", "700ms")
    assert_goes_inert(pid)
    let_work(pid, SECOND)
    assert recorder.process.running
    truth = NEWEST.scenario("steady").finish(recorder.process)
    assert (
        0
        < recorder.recording.stacks().through(WORK).total
        < min(900 * MILLISECOND, truth["cpu_ns"] - 800 * MILLISECOND)
    )


def test_a_delay_leaves_out_the_start(workspace):
    recorder, pid = launch_steady(workspace, "--delay", "2s")
    recorder.wait_for_sampling(pid)
    missed = procfs.cpu_ns(pid)
    let_work(pid, 500 * MILLISECOND)
    truth = NEWEST.scenario("steady").finish(recorder.process)
    assert missed > 300 * MILLISECOND
    assert 300 * MILLISECOND < recorder.recording.stacks().through(WORK).total < truth["cpu_ns"] - missed / 2


@each_stop_signal
def test_a_signal_reaches_the_program_and_keeps_the_recording(workspace, stop_signal):
    alone = NEWEST.scenario("steady").start(workspace)
    alone.signal(stop_signal)
    expected = alone.wait() if alone.wait() >= 0 else 128 - alone.wait()

    recorder, pid = launch_steady(workspace)
    goal = procfs.main_thread_cpu_ns(pid) + 300 * MILLISECOND
    wait_until(lambda: procfs.main_thread_cpu_ns(pid) >= goal, "the program to work")
    recorder.process.signal(stop_signal)
    assert recorder.process.wait() == expected
    assert recorder.process.descendants() == []
    assert recorder.recording.stacks().through(WORK).total > 270 * MILLISECOND
    assert "may be missing" not in recorder.process.stderr


def test_ctrl_c_on_a_terminal_ends_both_and_keeps_the_recording(workspace):
    recording = Recording(workspace, workspace.new_path(".clrscope"))
    process = workspace.clrscope("record", "-o", recording.path, "--", *NEWEST.scenario("steady").command, columns=100)
    wait_until(lambda: "ready" in process.stdout, "the program to start")
    # The terminal kills the program at once, with up to a fifth of a second unsent.
    let_work(*process.descendants(), 600 * MILLISECOND)
    process.send("\x03")
    assert process.wait() == 128 + signal.SIGINT
    assert recording.stacks().through(WORK).total > 200 * MILLISECOND


def test_a_launched_program_can_be_attached_to_after_its_recording(workspace):
    first, pid = launch_steady(workspace, "-d", "1s")
    assert_goes_inert(pid)
    second = attach(workspace, pid)
    let_work(pid, 300 * MILLISECOND)
    assert second.stop().stacks().through(WORK).total > 200 * MILLISECOND
    NEWEST.scenario("steady").finish(first.process)


def test_a_launched_program_outlives_a_killed_tool(workspace):
    recorder, pid = launch_steady(workspace)
    let_work(pid, 1700 * MILLISECOND)
    recorder.process.signal(signal.SIGKILL)
    assert_goes_inert(pid)
    let_work(pid, 100 * MILLISECOND)
    recorder.process.close_input()
    wait_until(lambda: not procfs.is_alive(pid), "the program to end")
    assert NEWEST.scenario("steady").measurements(recorder.process)["pid"] == pid
    assert recorder.recording.stacks().through(WORK).total > 500 * MILLISECOND


def test_a_killed_program_leaves_all_but_its_last_second(workspace):
    recorder, pid = launch_steady(workspace)
    let_work(pid, 1700 * MILLISECOND)
    os.kill(pid, signal.SIGKILL)
    assert recorder.process.wait() == 128 + signal.SIGKILL
    assert recorder.recording.stacks().through(WORK).total > 500 * MILLISECOND

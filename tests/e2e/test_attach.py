"""A running program can be recorded any number of times, and goes on as before."""

import re
import signal

from checks import MILLISECOND, WORK
from checks import assert_goes_inert, each_stop_signal, let_work, needs_root
from error_checks import assert_error
from testbed import procfs
from testbed.programs import NEWEST
from testbed.recording import attach, start_recorder
from testbed.waiting import wait_until
from testbed.workspace import Workspace

STEADY = NEWEST.scenario("steady")


def assert_can_be_recorded(workspace, pid):
    before = procfs.cpu_ns(pid)
    recorder = attach(workspace, pid)
    let_work(pid, 300 * MILLISECOND)
    recording = recorder.stop()
    most = procfs.cpu_ns(pid) - before + 30 * MILLISECOND
    assert 200 * MILLISECOND < recording.stacks().through(WORK).total < most


def test_each_of_many_recordings_stands_alone_and_leaves_nothing_behind(workspace, runtime):
    program = runtime.scenario("steady")
    target = program.start(workspace)
    open_files = []
    for _ in range(4):
        assert_can_be_recorded(workspace, target.pid)
        assert_goes_inert(target.pid)
        assert procfs.thread_names(target.pid).count(procfs.CONTROL_THREAD) == 1
        open_files.append(len(procfs.open_files(target.pid)))
    # The last connection may not have been closed yet.
    assert open_files[-1] <= open_files[0] + 1
    program.finish(target)
    assert target.stderr == ""


def test_a_duration_ends_the_recording(workspace):
    target = STEADY.start(workspace)
    recording = start_recorder(workspace, "-p", target.pid, "-d", "500ms").finish()
    assert 0 < recording.stacks().through(WORK).total < 800 * MILLISECOND
    assert_goes_inert(target.pid)
    STEADY.finish(target)


def test_a_delay_postpones_the_recording(workspace):
    target = STEADY.start(workspace)
    before = procfs.cpu_ns(target.pid)
    recording = start_recorder(workspace, "-p", target.pid, "--delay", "1500ms", "-d", "500ms").finish()
    assert 0 < recording.stacks().through(WORK).total < (procfs.cpu_ns(target.pid) - before) / 2


@each_stop_signal
def test_a_signal_keeps_the_recording_and_spares_the_program(workspace, stop_signal):
    target = STEADY.start(workspace)
    recorder = attach(workspace, target.pid)
    let_work(target.pid, 300 * MILLISECOND)
    recorder.process.signal(stop_signal)
    assert recorder.finish().stacks().through(WORK).total > 200 * MILLISECOND
    assert recorder.process.stdout == ""
    assert_goes_inert(target.pid)
    STEADY.finish(target)


def test_the_recording_ends_with_the_program(workspace, runtime):
    program = runtime.scenario("steady")
    target = program.start(workspace)
    recorder = attach(workspace, target.pid)
    let_work(target.pid, 300 * MILLISECOND)
    program.finish(target)
    assert recorder.finish().stacks().through(WORK).total > 200 * MILLISECOND


def test_a_terminal_shows_progress_while_it_records(workspace):
    target = STEADY.start(workspace)
    process = workspace.clrscope("record", "-p", target.pid, columns=100)
    wait_until(lambda: len(set(re.findall(r"([\d,]+) samples", process.stdout))) > 1, "a growing count", seconds=30)
    process.send("\x03")
    assert "clrscope report" in process.succeed().stdout


def test_a_second_tool_is_refused_with_the_holders_id(workspace):
    target = STEADY.start(workspace)
    first = attach(workspace, target.pid)
    second = start_recorder(workspace, "-p", target.pid, "-d", "1")
    assert_error(second.process, "already being recorded")
    assert str(first.process.pid) in second.process.stderr
    assert not second.recording.path.exists()
    let_work(target.pid, 300 * MILLISECOND)
    assert first.stop().stacks().through(WORK).total > 200 * MILLISECOND


def test_a_killed_tool_leaves_a_readable_file_and_an_inert_agent(workspace, runtime):
    program = runtime.scenario("steady")
    target = program.start(workspace)
    recorder = attach(workspace, target.pid)
    let_work(target.pid, 1700 * MILLISECOND)
    recorder.process.signal(signal.SIGKILL)
    assert_goes_inert(target.pid)
    assert recorder.recording.stacks().through(WORK).total > 500 * MILLISECOND
    assert_can_be_recorded(workspace, target.pid)
    program.finish(target)


def test_a_killed_program_leaves_all_but_its_last_second(workspace):
    target = STEADY.start(workspace)
    recorder = attach(workspace, target.pid)
    let_work(target.pid, 1700 * MILLISECOND)
    target.signal(signal.SIGKILL)
    assert recorder.finish().stacks().through(WORK).total > 500 * MILLISECOND


def test_a_stopped_tool_does_not_hold_up_the_program(workspace):
    program = NEWEST.scenario("chaos")
    target = program.start(workspace)
    recorder = attach(workspace, target.pid, "--rate", 4000)
    recorder.process.signal(signal.SIGSTOP)
    let_work(target.pid, 3000 * MILLISECOND)
    assert not any(program.finish(target)["wrong"].values())
    recorder.process.signal(signal.SIGCONT)
    assert recorder.finish().stacks().total > 0


def test_a_program_with_another_temporary_folder_can_be_attached_to(workspace):
    with Workspace() as elsewhere:
        assert_can_be_recorded(workspace, STEADY.start(elsewhere).pid)


@needs_root
def test_root_can_attach_to_another_users_program(installed, plain_workspace, public_runtimes):
    target = public_runtimes[NEWEST].scenario("steady").start(plain_workspace)
    with Workspace(installed / "bin/clrscope") as roots:
        assert_can_be_recorded(roots, target.pid)
    assert_can_be_recorded(plain_workspace, target.pid)

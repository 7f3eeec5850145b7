"""With the variables that `clrscope env` prints, a program records itself."""

import shlex
import signal

from checks import MILLISECOND, WORK, assert_goes_inert, assert_saw_steady_work, let_work
from testbed import procfs
from testbed.programs import NEWEST
from testbed.recording import Recording
from testbed.waiting import wait_until

STEADY = NEWEST.scenario("steady")


def variables_for(workspace, *options):
    lines = workspace.clrscope("env", "record", *options).succeed().stdout.splitlines()
    return dict(line.split("=", 1) for line in lines)


def test_a_program_records_itself(workspace, runtime):
    program = runtime.scenario("steady", seconds=0.5)
    target = program.start(workspace, variables_for(workspace, "-o", "app.clrscope"))
    truth = program.finish(target)
    assert_saw_steady_work(Recording(workspace, workspace.folder / "app.clrscope").stacks(), truth["cpu_ns"])
    assert target.stderr == ""


def test_each_process_gets_its_own_file(workspace):
    program = NEWEST.scenario("children", count=2, seconds=0.3)
    truth = program.finish(program.start(workspace, variables_for(workspace, "-o", "app-{pid}.clrscope")))
    assert len(list(workspace.folder.glob("app-*.clrscope"))) == 3
    for child in truth["children"]:
        recording = Recording(workspace, workspace.folder / f"app-{child['pid']}.clrscope")
        assert_saw_steady_work(recording.stacks(), child["cpu_ns"])


def test_a_later_process_does_not_replace_a_recording(workspace):
    program = NEWEST.scenario("steady", seconds=0.2)
    variables = variables_for(workspace, "-o", "app.clrscope")
    first, second = (program.finish(program.start(workspace, variables))["pid"] for _ in range(2))
    for pid, name in ((first, "app.clrscope"), (second, f"app-{second}.clrscope")):
        assert Recording(workspace, workspace.folder / name).json("info")["processes"][0]["pid"] == pid


def test_exports_survive_a_shell(workspace):
    path = workspace.folder / 'it\'s $HOME; `a` "name".clrscope'
    exports = workspace.clrscope("env", "record", "--export", "-o", path).succeed().stdout
    program = NEWEST.scenario("steady", seconds=0.3)
    process = workspace.start("sh", "-c", f"{exports}\n{shlex.join(map(str, program.command))}")
    truth = program.finish(process)
    assert_saw_steady_work(Recording(workspace, path).stacks(), truth["cpu_ns"])


def test_delay_duration_and_rate_apply(workspace):
    options = ("-o", "app.clrscope", "--delay", "1500ms", "-d", "1s", "--rate", "50")
    target = STEADY.start(workspace, variables_for(workspace, *options))
    wait_until(lambda: procfs.timers(target.pid), "the delay to pass")
    assert_goes_inert(target.pid)
    let_work(target.pid, 300 * MILLISECOND)
    truth = STEADY.finish(target)
    recording = Recording(workspace, workspace.folder / "app.clrscope")
    assert 0 < recording.stacks().through(WORK).total < truth["cpu_ns"] * 0.6
    assert recording.stacks(by="samples").through(WORK).total < 80


def test_a_killed_program_leaves_all_but_its_last_second(workspace):
    target = STEADY.start(workspace, variables_for(workspace, "-o", "app.clrscope"))
    let_work(target.pid, 1700 * MILLISECOND)
    target.signal(signal.SIGKILL)
    target.wait()
    assert Recording(workspace, workspace.folder / "app.clrscope").stacks().through(WORK).total > 500 * MILLISECOND


def test_an_unwritable_output_is_reported_and_spares_the_program(workspace):
    folder = workspace.folder / "removed"
    folder.mkdir()
    variables = variables_for(workspace, "-o", folder / "app.clrscope")
    folder.rmdir()
    target = STEADY.start(workspace, variables)
    assert_goes_inert(target.pid)
    STEADY.finish(target)
    assert "cannot write" in target.stderr

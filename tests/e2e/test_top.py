"""`top`, through a terminal emulator and into a pipe."""

import re
import signal

import pyte
import pytest

from checks import WORK, assert_goes_inert, assert_saw_steady_work
from error_checks import assert_error
from testbed.programs import MONO, NEWEST
from testbed.recording import Recording
from testbed.waiting import wait_until

BURN = "Scenarios.Burn.Steps(int)"
ENTER_SCREEN, LEAVE_SCREEN, HIDE_CURSOR, SHOW_CURSOR = "\x1b[?1049h", "\x1b[?1049l", "\x1b[?25l", "\x1b[?25h"
MODES = r"(?:[0-9a-f]+:){20,}[0-9a-f]+"  # as stty -g prints them
# The emulator lacks xterm's ways to repeat a character and to scroll.
LINUX = {"TERM": "linux"}


def screen_of(top):
    screen = pyte.Screen(100, 40)
    pyte.Stream(screen).feed(top.stdout)
    return [line.rstrip() for line in screen.display]


def press(top, keys, wanted):
    """Returns the screen once a line of it matches."""
    top.send(keys)

    def shown():
        assert top.running, top
        lines = screen_of(top)
        return lines if any(re.search(wanted, line) for line in lines) and lines[-1] else None

    return wait_until(shown, f"'{wanted}' after {keys!r}")


def test_its_keys_sort_filter_open_pause_and_save(workspace):
    program = NEWEST.scenario("steady")
    target = program.start(workspace)
    top = workspace.clrscope("top", "-p", target.pid, columns=100, variables=LINUX)
    lines = press(top, "", r"Burn\.Steps")
    assert lines[0].startswith(f"Scenarios ({target.pid}): ") and lines[3].endswith(BURN)

    assert press(top, "\n", "Callers of Scenarios.Burn.Steps")[3].split()[-1].startswith("Scenarios.")
    press(top, "\x7fo", r"\*Total")
    lines = press(top, "/steady.wo\n", r"filter steady\.wo$(?<!_)")
    assert WORK in lines[3] and lines[4] == ""
    assert any(line.endswith(f"({target.pid})") for line in press(top, "t", "Kernel  Thread")[3:])

    paused = press(top, "p", "paused")
    saved = press(top, "s", "^Saved ")[-1].removeprefix("Saved ")
    assert screen_of(top)[:-1] == paused[:-1]
    top.send("q")
    top.succeed()
    assert Recording(workspace, workspace.folder / saved).stacks().share_through(WORK) > 0.8
    assert_goes_inert(target.pid)
    program.finish(target)


@pytest.mark.parametrize("end", ["q", "\x03", signal.SIGTERM, signal.SIGABRT, "the program"], ids=str)
def test_the_terminal_is_restored_at_any_end(workspace, end):
    target = NEWEST.scenario("steady").start(workspace)
    script = 'trap : INT; ulimit -c 0; stty -g; "$@"; stty -g'
    shell = workspace.start("sh", "-c", script, "sh", workspace.tool, "top", "-p", target.pid, columns=100)
    wait_until(lambda: "q quit" in shell.stdout, "the screen")
    if end == "the program":
        target.close_input()
    elif isinstance(end, str):
        shell.send(end)
    else:
        workspace.output_of("sh", "-c", f"kill -{int(end)} {shell.descendants()[0]}")
    sent = shell.succeed().stdout
    before, after = re.findall(MODES, sent)
    assert before == after
    assert sent.rindex(LEAVE_SCREEN) > sent.rindex(ENTER_SCREEN) and sent.rindex(SHOW_CURSOR) > sent.rindex(HIDE_CURSOR)


def test_the_terminal_is_restored_after_a_launched_program_that_reads_it(workspace):
    top = (workspace.tool, "top", "-d", "1s", "--", *NEWEST.traced("Choices").gated().command)
    shell = workspace.start("sh", "-c", 'trap : INT; stty -g; "$@"; stty -g', "sh", *top, columns=100)
    wait_until(lambda: "runs on" in shell.stdout and "ready" in shell.stdout, "the end of the view")
    shell.send("\x03")
    before, after = re.findall(MODES, shell.succeed().stdout)
    assert before == after


def test_a_pipe_gets_plain_snapshots_of_the_window_and_the_file_gets_all(workspace):
    program = NEWEST.scenario("steady", seconds=2.5, code=3)
    top = workspace.clrscope("top", "--window", "1s", "-o", "all.clrscope", "--", *program.command)
    assert top.wait() == 3 and "\x1b" not in top.stdout
    snapshots = re.findall(r"\): ([\d.]+)% CPU in the last (.*)\n.*Method\n(.*)", top.stdout)
    assert len(snapshots) >= 2 and all(float(percent) < 200 for percent, _, _ in snapshots)
    assert snapshots[-1][1] == "1.00 s" and snapshots[-1][2].endswith(BURN)
    assert_saw_steady_work(
        Recording(workspace, workspace.folder / "all.clrscope").stacks(), program.measurements(top)["cpu_ns"]
    )


def test_a_short_program_on_mono_gets_a_last_snapshot(workspace):
    top = workspace.clrscope("top", "--", *MONO.traced("Frames").command).succeed()
    assert BURN in top.stdout and "cover only 0" not in top.stderr


def test_a_reader_that_goes_away_ends_it(workspace):
    target = NEWEST.scenario("steady").start(workspace)
    assert "CPU in the last" in workspace.output_of("sh", "-c", f'"$0" top -p {target.pid} | head -n 1', workspace.tool)


def test_a_command_that_is_not_net_is_an_error(workspace):
    assert_error(workspace.clrscope("top", "--", "true"), "no .NET process")

"""Which periods stay: --when, --max-size and a full disk. And a service that is followed across its restarts."""

import os
import signal
import time
from pathlib import Path

import pytest

from checks import WORK, assert_saw_steady_work, needs_namespaces
from error_checks import assert_error
from testbed import layout, procfs
from testbed.isolation import IsolatedWorkspace
from testbed.periods import Periods
from testbed.programs import NEWEST
from testbed.recording import Recording
from testbed.waiting import wait_until

STEADY = NEWEST.scenario("steady")


def test_when_keeps_the_busy_periods_and_the_one_before(workspace):
    program = NEWEST.scenario("steady", seconds=0.5).gated()
    target = program.start(workspace, {"DOTNET_TieredCompilation": "0"})
    never = Periods.start(workspace, "100ms", "-p", target.pid, "-d", "300ms", "--when", "cpu>50").finish()
    assert never.files == [] and "--when never held" in never.process.stderr

    periods = Periods.start(workspace, "150ms", "-p", target.pid, "--when", "cpu > 3%", "--when", "gc>50")
    wait_until(lambda: procfs.timers(target.pid), "the recording to start")
    time.sleep(0.5)
    target.send("go\n")
    truth = program.measurements(target)
    time.sleep(0.5)
    parts = [part for [part] in periods.stop().processes()]
    held = [part["program_cpu_ns"] > 0.03 * part["duration_ns"] for part in parts]
    assert held[-1] and not held[0] and parts[0]["period"] > 1
    for index, part in enumerate(parts[:-1]):
        assert held[index] or (held[index + 1] and parts[index + 1]["period"] == part["period"] + 1)
    assert f"Wrote {len(parts)} of " in periods.process.stderr
    assert_saw_steady_work(periods.merged.stacks(), truth["cpu_ns"])


def test_the_cap_holds_across_runs_and_removes_only_periods(workspace):
    target = STEADY.start(workspace)
    first = Periods.start(workspace, "100ms", "-p", target.pid).wait_for_more(4).stop()
    earlier = first.files
    recording = earlier[0].read_bytes()
    others = {
        "0-notes.txt": b"x" * 100_000,
        "0-saved.clrscope": recording,
        f"{earlier[0].name}.bak": recording,
        "20000101T000000.000Z-text-1.clrscope": b"not a recording",
    }
    for name, content in others.items():
        (first.folder / name).write_bytes(content)
    link = first.folder / "20000101T000000.000Z-link-1.clrscope"
    link.symlink_to("0-saved.clrscope")

    cap = 3 * max(file.stat().st_size for file in earlier)
    second = Periods.start(workspace, "100ms", "-p", target.pid, "--max-size", cap, folder=first.folder)
    wait_until(lambda: not any(file.exists() for file in earlier), "the first run's periods to go")
    own = [file for file in second.stop().files if file.name not in others and file != link]
    assert cap / 3 < sum(file.stat().st_size for file in own) <= cap
    assert {name: (first.folder / name).read_bytes() for name in others} == others and link.is_symlink()
    written = int(second.process.stderr.partition("Wrote ")[2].split()[0])
    kept = [Recording(workspace, file).json("info")["processes"][0]["period"] for file in own]
    assert kept == list(range(written - len(own) + 1, written + 1))


@pytest.fixture
def isolated():
    with IsolatedWorkspace() as workspace:
        yield workspace


def signal_inside(process, number):
    """`process` is the nsenter that waits for it."""
    [pid] = process.descendants()
    os.kill(pid, number)


@needs_namespaces
def test_a_full_disk_is_told_once_and_recording_goes_on(isolated):
    isolated.output_of("sh", "-c", "mkdir disk && mount -t tmpfs -o size=256k small disk")
    program = NEWEST.scenario("steady")
    periods = Periods.start(isolated, "100ms", "--", *program.command, folder=Path("disk/periods"))
    periods.process.wait_for_line("ready")
    isolated.output_of("sh", "-c", "! cat /dev/zero >disk/filler")
    periods.wait_for_message("the disk is full")
    time.sleep(0.3)
    isolated.output_of("rm", "disk/filler")
    periods.wait_for_message("Periods are written again")
    periods.process.close_input()
    assert periods.process.wait() == 1
    assert program.measurements(periods.process)["cpu_ns"] > 0
    assert periods.process.stderr.count("recording goes on") == 1
    assert "could not be kept" in periods.process.stderr
    assert all(name.endswith(".clrscope") for name in isolated.output_of("ls", "-A", "disk/periods").split())
    assert periods.merged.stacks().through(WORK).total > 0


@needs_namespaces
def test_a_lower_cap_makes_room_on_a_disk_that_periods_have_filled(isolated):
    isolated.output_of("sh", "-c", "mkdir disk && mount -t tmpfs -o size=256k small disk")
    old = "disk/20000101T000000.000Z-old-1.clrscope"
    isolated.output_of("sh", "-c", f'! cat "$0" /dev/zero >{old}', layout.ROOT / "tests/recordings/format-1.clrscope")
    command = NEWEST.scenario("steady", seconds=0.2).command
    periods = Periods.start(isolated, "1s", "--max-size", "100KB", "--", *command, folder=Path("disk")).finish()
    assert periods.merged.stacks().through(WORK).total > 0 and "old" not in isolated.output_of("ls", "disk")


def test_a_signal_ends_an_attach_that_gets_no_answer(workspace):
    target = STEADY.start(workspace)
    target.signal(signal.SIGSTOP)
    periods = Periods.start(workspace, "1s", "-p", target.pid)
    wait_until(periods.folder.exists, "the folder")
    periods.process.signal(signal.SIGTERM)
    assert periods.process.wait() == -signal.SIGTERM


@needs_namespaces
def test_a_name_is_waited_for_and_followed_across_restarts(isolated):
    periods = Periods.start(isolated, "200ms", "-n", "Scenarios").wait_for_message("Waiting for")
    program = NEWEST.scenario("steady", seconds=0.3).gated()
    truths = []
    for ending in (signal.SIGKILL, None):
        target = program.start(isolated)
        periods.wait_for_more()
        target.send("go\n")
        truths.append(program.measurements(target))
        if ending:
            periods.wait_for_more(2)
            signal_inside(target, ending)
            periods.wait_for_message("to start again")
    signal_inside(periods.process, signal.SIGTERM)
    periods.finish()
    assert "error" not in periods.process.stderr
    pids = [part["pid"] for [part] in periods.processes()]
    assert pids == sorted(pids) and set(pids) == {truth["pid"] for truth in truths}
    for truth in truths:
        assert_saw_steady_work(periods.merged.stacks("--process", truth["pid"]), truth["cpu_ns"])

    assert_error(Periods.start(isolated, "1s", "-n", "Absent", "-d", "100ms").process, "nothing was recorded")


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("--every 10ms", "a period cannot last 10ms"),
        ("--every soon", "soon"),
        ("--every 1s --max-size lots", "'lots' is not a size"),
        ("--every 1s -o app.html", "-o names a folder"),
        ("--when cpu>80", "serves only a recording in periods"),
        ("--every 1s --when cpu", "has no > or <"),
        ("--every 1s --when heap>1GB", "Add heap to -e"),
    ],
)
def test_wrong_usage_is_refused_before_anything_runs(workspace, arguments, cause):
    assert_error(workspace.clrscope("record", *arguments.split(), "--", "touch", "ran"), cause, code=2)
    assert list(workspace.folder.iterdir()) == []


def test_a_folder_that_cannot_be_made_is_refused_before_anything_runs(workspace):
    (workspace.folder / "taken").touch()
    assert_error(
        workspace.clrscope("record", "--every", 1, "-o", "taken", "--", "touch", "ran"), "cannot make the folder"
    )
    assert not (workspace.folder / "ran").exists()


def test_a_run_that_records_nothing_leaves_no_folder(workspace):
    assert_error(workspace.clrscope("record", "--every", 1, "--", "true"), "nothing was recorded")
    assert list(workspace.folder.iterdir()) == []

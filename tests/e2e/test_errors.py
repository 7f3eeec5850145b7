"""Each failure names its cause and its cure, and harms nothing."""

from pathlib import Path

import pytest

from checks import MILLISECOND, assert_goes_inert, let_work, needs_namespaces, needs_root
from error_checks import assert_error
from testbed import procfs
from testbed.programs import NEWEST
from testbed.recording import Recording, record_by_launch, start_recorder

STEADY = NEWEST.scenario("steady")
OWN_MOUNTS = ("unshare", "--map-root-user", "--mount")
# Offsets in a recording.
VERSION = 8
FIRST_CHUNK = 12


def assert_attach_fails(workspace, pid, cause):
    recorder = start_recorder(workspace, "-p", pid, "-d", "1")
    assert_error(recorder.process, cause)
    assert str(pid) in recorder.process.stderr
    assert not recorder.recording.path.exists()


def test_no_such_process(workspace):
    # Ids stay below this number.
    assert_attach_fails(workspace, int(Path("/proc/sys/kernel/pid_max").read_text()), "no such process")


def test_not_a_dotnet_process(workspace):
    target = workspace.start("cat")
    assert_attach_fails(workspace, target.pid, "not a .NET process")
    assert target.running


@needs_root
def test_another_users_process(workspace, plain_workspace):
    target = STEADY.start(workspace)
    assert_attach_fails(plain_workspace, target.pid, "belongs to")
    STEADY.finish(target)


@pytest.mark.parametrize("switch", [f"DOTNET_EnableDiagnostics{part}" for part in ("", "_IPC", "_Profiler")])
def test_diagnostics_switched_off(workspace, runtime, switch):
    program = runtime.scenario("steady")
    target = program.start(workspace, {switch: "0"})
    assert_attach_fails(workspace, target.pid, switch)
    program.finish(target)


def test_diagnostics_switched_off_for_a_launch(workspace):
    recorder = start_recorder(workspace, "--", *STEADY.command, variables={"DOTNET_EnableDiagnostics": "0"})
    assert_error(recorder.process, "DOTNET_EnableDiagnostics")
    assert recorder.process.stdout == ""


def test_a_command_that_does_not_exist(workspace):
    recorder = start_recorder(workspace, "--", "./no-such-program")
    assert_error(recorder.process, "no-such-program")
    assert not recorder.recording.path.exists()


def test_a_command_that_starts_no_dotnet(workspace):
    assert_error(start_recorder(workspace, "--", "true").process, ".NET")


@pytest.mark.parametrize("output", ["missing/app.clrscope", "read-only/app.clrscope", "missing/app.folded"])
def test_an_unwritable_output_stops_a_launch_before_it_starts(plain_workspace, output):
    (plain_workspace.folder / "read-only").mkdir(0o555)
    assert_error(plain_workspace.clrscope("record", "-o", output, "--", "touch", "started"), "cannot write")
    assert not (plain_workspace.folder / "started").exists()


def test_an_unwritable_output_stops_an_attach_before_it_starts(workspace):
    target = STEADY.start(workspace)
    assert_error(workspace.clrscope("record", "-o", "missing/app.clrscope", "-p", target.pid), "cannot write")
    assert not procfs.has_agent(target.pid) and target.running


def test_a_failed_attach_keeps_an_earlier_recording_of_that_name(workspace, good_recording):
    path = workspace.folder / "app.clrscope"
    path.write_bytes(good_recording)
    assert_error(workspace.clrscope("record", "-o", path, "-p", workspace.start("cat").pid), "not a .NET process")
    assert path.read_bytes() == good_recording


def test_a_disk_that_is_full_from_the_start(plain_workspace, public_runtimes):
    program = public_runtimes[NEWEST].scenario("steady")
    target = program.start(plain_workspace)
    (plain_workspace.folder / "full.clrscope").symlink_to("/dev/full")
    assert_error(plain_workspace.clrscope("record", "-o", "full.clrscope", "-p", target.pid), "disk is full")
    assert_goes_inert(target.pid)
    program.finish(target)


@needs_namespaces
def test_a_disk_that_fills_keeps_what_was_written_and_spares_the_program(workspace):
    # The disk is filled once the program's work is on it. The recording fails when it next needs a new block.
    script = """
        mkdir disk && mount -t tmpfs -o size=1m small disk || exit
        (while ! test -e fill; do sleep 0.1; done; cat /dev/zero >disk/filler 2>/dev/null) &
        "$@"; code=$?
        cp disk/app.clrscope kept.clrscope; exit $code
    """
    program = NEWEST.scenario("chaos")
    command = (workspace.tool, "record", "-o", "disk/app.clrscope", "--", *program.command)
    process = workspace.start(*OWN_MOUNTS, "sh", "-c", script, "sh", *command)
    process.wait_for_line("ready")
    [pid] = [pid for pid in process.descendants() if procfs.command_line(pid).startswith(str(NEWEST.dotnet))]
    let_work(pid, 3000 * MILLISECOND)
    (workspace.folder / "fill").touch()
    assert_goes_inert(pid)
    process.close_input()
    assert not any(program.measurements(process)["wrong"].values())
    assert_error(process, "disk is full")
    assert Recording(workspace, workspace.folder / "kept.clrscope").stacks().through("Scenarios.Chaos.").total > 0


@pytest.fixture(scope="module")
def good_recording(shared_workspace):
    return record_by_launch(shared_workspace, NEWEST.scenario("steady", seconds=2.5)).recording.path.read_bytes()


def recording_of(workspace, content):
    path = workspace.folder / "changed.clrscope"
    path.write_bytes(content)
    return Recording(workspace, path)


READERS = [("report",), ("info",), ("export", "-o", "out.folded")]


@pytest.mark.parametrize("reader", READERS, ids=lambda reader: reader[0])
def test_a_damaged_file(workspace, good_recording, reader):
    damaged = good_recording[:FIRST_CHUNK] + bytes(byte ^ 0x55 for byte in good_recording[FIRST_CHUNK:])
    assert_error(workspace.clrscope(*reader, recording_of(workspace, damaged).path), "damaged")


@pytest.mark.parametrize("reader", READERS, ids=lambda reader: reader[0])
def test_a_newer_file(workspace, good_recording, reader):
    newer = good_recording[:VERSION] + bytes([good_recording[VERSION] + 1]) + good_recording[VERSION + 1 :]
    assert_error(workspace.clrscope(*reader, recording_of(workspace, newer).path), "newer")


def test_a_file_that_was_cut_short_gives_its_start(workspace, good_recording):
    whole = recording_of(workspace, good_recording).stacks().total
    assert 0 < recording_of(workspace, good_recording[: len(good_recording) * 9 // 10]).stacks().total <= whole


def test_a_missing_file(workspace):
    assert_error(workspace.clrscope("report", "absent.clrscope"), "absent.clrscope")


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["record", "--rate", "0", "--", "true"], "rate"),
        (["record", "-d", "soon", "--", "true"], "soon"),
        (["record", "--clock", "sundial", "--", "true"], "sundial"),
        (["export", "app.clrscope", "-o", "out.json"], ".json"),
        (["frobnicate"], "frobnicate"),
    ],
)
def test_wrong_usage(workspace, arguments, cause):
    assert_error(workspace.clrscope(*arguments), cause, code=2)

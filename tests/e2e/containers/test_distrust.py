"""An agent serves no other user, and root takes nothing on trust from a program. The mock is the test's own."""

import os
import re
import shutil
import stat
from pathlib import Path

import pytest
from container import STRANGER, USER, WRITABLE, as_user, contain, entering, inside, leaf_of, record_steady, volume

from checks import needs_root
from error_checks import assert_error
from testbed import layout
from testbed.periods import Periods
from testbed.programs import NEWEST
from testbed.pyroscope import Pyroscope
from testbed.recording import start_recorder

pytestmark = needs_root

PYTHON = ("/usr/bin/python3", "-S")
MOCK = Path(__file__).with_name("mock_agent.py").read_text()
PROTOCOL = re.findall(r"protocol_version = (\d+)", (layout.ROOT / "src/channel/messages.h").read_text())[0]
LIBRARY = layout.PROGRAMS / "libforeign.so"
CALLER = """
import socket, sys
for name in sys.argv[1:]:
    try:
        with socket.socket(socket.AF_UNIX) as agent:
            agent.connect(name.replace("@", "\\0"))
            print("greeted" if agent.recv(100) else "dropped")
    except PermissionError:
        print("denied")
"""


def start_mock(workspace, *behaviour, launcher=as_user(USER)):
    mock = workspace.start(*launcher, *PYTHON, "-c", MOCK, PROTOCOL, *behaviour)
    mock.wait_for_line("ready")
    return leaf_of(mock)


def socket_name_of(pid, own_pid):
    return f"@clrscope-agent-{os.stat(f'/proc/{pid}/ns/pid').st_ino}-{own_pid}"


@pytest.mark.parametrize("own_id", [None, 0, 65534], ids=["same-users", "root-inside", "nobody-inside"])
def test_an_agent_tells_another_user_nothing(workspace, own_id):
    program = inside(NEWEST).scenario("steady")
    if own_id is not None:
        program = program.under("unshare", "--user", f"--map-user={own_id}", f"--map-group={own_id}")
    target = contain(workspace, program, namespaces=("--pid", "--fork"))
    record_steady(workspace, target.pid)
    [unnamed] = [link for link in Path(f"/proc/{target.pid}/fd").iterdir() if ".clrscope-socket" in os.readlink(link)]
    assert stat.S_IMODE(unnamed.stat().st_mode) == 0o600

    def answers(user):
        return workspace.output_of(
            *as_user(user), *PYTHON, "-c", CALLER, socket_name_of(target.pid, 1), unnamed
        ).split()

    assert answers(STRANGER) == ["dropped", "denied"]
    # Where its user shows as strangers do, only the socket that the kernel guards will serve.
    assert answers(USER) == ["dropped" if own_id == 65534 else "greeted", "greeted"]


def test_another_user_who_takes_the_agents_name_gets_nothing(workspace):
    target = NEWEST.scenario("steady").start(workspace)
    squatter = """
import socket, sys
listener = socket.socket(socket.AF_UNIX)
listener.bind(sys.argv[1].replace("@", "\\0"))
listener.listen()
print("ready", flush=True)
while True:
    print("got", len(listener.accept()[0].recv(100)), flush=True)
"""
    other = workspace.start(*as_user(STRANGER), *PYTHON, "-c", squatter, socket_name_of(target.pid, target.pid))
    other.wait_for_line("ready")
    record_steady(workspace, target.pid)
    assert set(other.stdout.splitlines()) == {"ready", "got 0"}


@pytest.mark.parametrize("in_periods", [False, True], ids=["whole", "periods"])
def test_root_opens_only_plain_files_in_the_programs_root_that_its_user_may_read(workspace, in_periods):
    build_id = re.findall(r"Build ID: (\w+)", workspace.output_of("readelf", "-n", LIBRARY))[0]
    address = int(re.findall(r"(\w+) T DllGetClassObject", workspace.output_of("nm", "-D", LIBRARY))[0], 16)
    workspace.folder.chmod(0o755)
    outside = shutil.copy(LIBRARY, workspace.folder / "outside.so")
    # A process of the same user, whose root is the host's.
    neighbour = workspace.start(*as_user(USER), "cat")
    data = volume(workspace, "data")
    shutil.copy(LIBRARY, data / "own.so")
    Path(shutil.copy(LIBRARY, data / "roots.so")).chmod(0o600)
    links = {
        "inward": "/data/own.so",
        "absolute": outside,
        "upward": f"../../../..{outside}",
        "by-proc": f"/proc/{neighbour.pid}/root{outside}",
        "ring": "ring",
    }
    for name, points_at in links.items():
        (data / name).symlink_to(points_at)
    os.mkfifo(data / "pipe", 0o666)
    pipe_writer = workspace.start("sh", "-c", ": >data/pipe")
    paths = [*(f"/data/{name}" for name in ("own.so", *links, "roots.so", "pipe")), outside, "/dev/zero"]

    launcher = (*entering(workspace, WRITABLE, f"{data}:/data:ro"), *as_user(USER))
    pid = start_mock(workspace, "naming", build_id, address, *paths, launcher=launcher)
    if in_periods:
        [recording] = Periods.start(workspace, "1h", "-p", pid).finish().recordings()
    else:
        recording = start_recorder(workspace, "-p", pid).finish()
    names = recording.stacks().names
    assert len(names) == len(paths)
    assert {name for name in names if "!0x" not in name} == {"module1!DllGetClassObject", "module2!DllGetClassObject"}
    assert pipe_writer.running
    assert recording.json("info")["processes"][0]["pid"] == pid


@pytest.mark.parametrize(
    "behaviour, cause",
    [
        ("garbage", "not clrscope's protocol"),
        ("garbage_records", "stopped: a record"),
        ("endless_definitions", "more than the limit of 512 MB"),
        ("escapes", "cause"),
    ],
)
def test_a_bad_stream_ends_the_recording_and_keeps_its_start(workspace, behaviour, cause):
    recorder = start_recorder(workspace, "-p", start_mock(workspace, behaviour))
    assert_error(recorder.process, cause)
    assert "\x1b" not in recorder.process.stderr
    assert recorder.recording.stacks().total == 1000


@pytest.mark.parametrize("command", ["trace", "watch Shop.*", "top", "record --every 1h"])
def test_every_command_survives_garbage(workspace, command):
    assert_error(workspace.clrscope(*command.split(), "-p", start_mock(workspace, "noise")), "did not start: a record")


def test_periods_count_what_renewals_keep(workspace):
    periods = Periods.start(workspace, "1h", "-p", start_mock(workspace, "kept_definitions"))
    assert_error(periods.process, "more than the limit of 512 MB")
    assert periods.merged.stacks().total == 1000


def test_an_endless_or_stalled_stream_does_not_outlast_the_recording(workspace):
    behaviours = ("endless_nothing", "stalled")
    recorders = [start_recorder(workspace, "-p", start_mock(workspace, each), "-d", "100ms") for each in behaviours]
    periods = Periods.start(workspace, "1h", "-p", start_mock(workspace, behaviours[0]), "-d", "100ms")
    assert [recorder.finish().stacks().total for recorder in recorders] == [1000, 1000]
    assert periods.finish().merged.stacks().total == 1000


def test_root_is_not_told_to_kill_whom_the_program_names(workspace):
    bystander = workspace.start("cat")
    tool = start_recorder(workspace, "-p", start_mock(workspace, "blaming", bystander.pid)).process
    assert_error(tool, "already being recorded")
    assert "kill" not in tool.stderr


def test_root_puts_the_agent_nowhere_that_the_programs_user_could_not(workspace):
    data = volume(workspace, "data")
    target = contain(workspace, inside(NEWEST).scenario("steady").under("env", "TMPDIR=/data"), f"{data}:/data:rw")
    # Its TMPDIR, with its socket, is now a folder of root's.
    os.chown(data, 0, 0)
    data.chmod(0o755)
    changed_at = data.stat().st_mtime_ns
    record_steady(workspace, target.pid)
    assert data.stat().st_mtime_ns == changed_at
    assert target.agent_files()[0].startswith("/tmp/.clrscope-")


@pytest.mark.parametrize("plant", [lambda path: path.symlink_to("precious"), os.mkfifo], ids=["link", "pipe"])
def test_root_does_not_write_through_what_another_user_planted(workspace, plant):
    precious, output = workspace.folder / "precious", workspace.folder / "app.clrscope"
    precious.write_text("kept")
    plant(output)
    os.lchown(output, USER, USER)
    tool = workspace.clrscope("record", "-o", output, "-p", start_mock(workspace, "garbage"))
    assert_error(tool, "another user's link or pipe")
    assert precious.read_text() == "kept"


def test_root_removes_nothing_behind_a_link_with_the_name_of_its_own_folder(workspace):
    precious, link = volume(workspace, "precious"), workspace.folder / "Absent-periods"
    (precious / "empty").mkdir()
    link.symlink_to(precious)
    os.lchown(link, USER, USER)
    with Pyroscope() as server:
        assert_error(workspace.clrscope("record", "-n", "Absent", "--push", server.url), "another user's link or pipe")
    assert (precious / "empty").is_dir() and link.is_symlink()


@pytest.mark.parametrize("ending", ["", "/", "/."])
def test_root_keeps_no_periods_behind_another_users_link(workspace, ending):
    precious, link = volume(workspace, "precious"), workspace.folder / "periods"
    link.symlink_to(precious)
    os.lchown(link, USER, USER)
    tool = workspace.clrscope(
        "record", "--every", "1h", "-o", f"{link}{ending}", "-p", start_mock(workspace, "naming", "", 0)
    )
    assert_error(tool, "another user's link or pipe")
    assert list(precious.iterdir()) == []

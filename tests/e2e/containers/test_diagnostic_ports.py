"""DOTNET_DiagnosticPorts, which is the only way into a program that can write nowhere."""

import json
import socket
from contextlib import suppress

from container import READ_ONLY, contain, inside, launcher_for, leaf_of, record_from, record_steady, sidecar, volume

from checks import WORK, needs_root
from error_checks import assert_error
from testbed import procfs
from testbed.programs import NEWEST
from testbed.recording import attach, start_recorder
from testbed.waiting import PATIENCE_SECONDS, wait_until

pytestmark = needs_root


def ports(value):
    return {"DOTNET_DiagnosticPorts": value}


def start_suspended(workspace, program, variables):
    process = workspace.start(*program.command, variables=variables)

    def with_server():
        # The launchers' own children come and go.
        with suppress(*procfs.GONE):
            pid = leaf_of(process)
            return pid if ".NET EventPipe" in procfs.thread_names(pid) else None

    return process, wait_until(with_server, "the runtime's server")


def test_a_program_that_waits_at_a_free_port_is_met_there_and_started(workspace, runtime):
    shared = volume(workspace, "shared")
    program = inside(runtime).scenario("steady")
    program = program.under(*launcher_for(workspace, program, f"{shared}:/diag:rw", tmp=READ_ONLY))
    process, pid = start_suspended(workspace, program, ports("/diag/ignored,listen;/diag/port"))
    assert "ready" not in process.stdout
    recorder = attach(workspace, pid)
    process.wait_for_line("ready")
    assert "was told to start" in recorder.process.stderr
    recorder.stop()
    # That includes the port to listen at, which the runtime does not open.
    assert list(shared.iterdir()) == []
    record_steady(workspace, pid)
    program.finish(process)


def test_a_sidecar_listens_in_a_volume_that_the_program_can_only_read(workspace):
    shared = volume(workspace, "shared")
    program = inside(NEWEST).scenario("steady")
    target = contain(workspace, program, f"{shared}:/diag:ro", tmp=READ_ONLY, variables=ports("/diag/port,nosuspend"))
    [row] = json.loads(workspace.output_of(*sidecar(workspace, target), "ps", "--json"))
    assert "cannot be met at its port /diag/port" in row["obstacle"]
    tool = sidecar(workspace, target, f"{shared}:/diag:rw")
    assert record_from(workspace, tool, "-n", "Scenarios").stacks().through(WORK).total > 0
    assert list(shared.iterdir()) == []


def test_another_tools_port_is_left_to_it(workspace):
    path = workspace.folder / "port"
    with socket.socket(socket.AF_UNIX) as monitor:
        monitor.bind(str(path))
        monitor.listen()
        monitor.settimeout(PATIENCE_SECONDS)
        inode = path.stat().st_ino
        waiting, pid = start_suspended(workspace, NEWEST.scenario("steady"), ports(str(path)))
        refused = start_recorder(workspace, "-p", pid).process
        running = NEWEST.scenario("steady").start(workspace, ports(f"{path},connect,nosuspend"))
        record_steady(workspace, running.pid)
        running.close_input()
        assert_error(refused, f"does not start until the tool at {path} lets it")
        assert "ready" not in waiting.stdout and path.stat().st_ino == inode
        with monitor.accept()[0] as call:
            assert call.recv(7) == b"ADVR_V1"


def test_a_program_that_waits_at_its_own_socket_is_started(workspace):
    process, pid = start_suspended(workspace, NEWEST.scenario("steady"), {"DOTNET_DefaultDiagnosticPortSuspend": "1"})
    recorder = attach(workspace, pid)
    process.wait_for_line("ready")
    recorder.stop()

"""Containers made with unshare. Inside, the runtime and the programs have paths that the host lacks."""

import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from checks import MILLISECOND, WORK, let_work
from testbed import layout, procfs
from testbed.process import Argument, Process
from testbed.programs import Measurements, Program, Runtime
from testbed.recording import Recording, attach
from testbed.workspace import Variables, Workspace

Words = tuple[str, ...]
USER = 4321
STRANGER = 4322
WRITABLE, NOEXEC, READ_ONLY = "mode=1777", "mode=1777,noexec", "ro"
OWN_EVERYTHING = ("--pid", "--fork", "--net", "--ipc")
POD = ("--pid", "--net")


def as_user(user: int) -> tuple[str, ...]:
    return ("setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups", "--bounding-set=-all")


def entering(workspace: Workspace, tmp: str, *volumes: str) -> tuple[Argument, ...]:
    folder = tempfile.mkdtemp(dir=workspace.folder)
    return ("unshare", "--mount", Path(__file__).with_name("enter.sh"), folder, tmp, *volumes, "--")


def inside(runtime: Runtime) -> Runtime:
    return Runtime(runtime.major_version, Path("/homes"), Path("/app"))


def volume(workspace: Workspace, name: str) -> Path:
    folder = workspace.folder / name
    folder.mkdir()
    os.chown(folder, USER, USER)
    return folder


def leaf_of(process: Process) -> int:
    """The program under its launchers, as the host knows it."""
    child_of = {procfs.parent_of(each): each for each in process.descendants()}
    pid = process.pid
    while pid in child_of:
        pid = child_of[pid]
    return pid


@dataclass(frozen=True)
class Contained:
    program: Program
    process: Process
    pid: int

    def belongings(self) -> tuple[list[Path], str]:
        """Its temporary files and its mounts."""
        return sorted(Path(f"/proc/{self.pid}/root/tmp").rglob("*")), Path(f"/proc/{self.pid}/mountinfo").read_text()

    def agent_files(self) -> list[str]:
        """One for each time that the agent's library has been mapped."""
        return re.findall(r" 00000000 \S+ \d+ +(\S*libclrscope-agent\S*)", Path(f"/proc/{self.pid}/maps").read_text())

    def assert_has_one_agent(self) -> None:
        assert len(self.agent_files()) == 1
        assert procfs.thread_names(self.pid).count(procfs.CONTROL_THREAD) == 1

    def finish(self) -> Measurements:
        return self.program.finish(self.process)


def launcher_for(
    workspace: Workspace,
    program: Program,
    *volumes: str,
    tmp: str = WRITABLE,
    namespaces: Words = OWN_EVERYTHING,
    user: int = USER,
) -> tuple[Argument, ...]:
    home = Runtime(program.major_version).dotnet.parent
    files = (f"{home}:/homes/{home.name}:ro", f"{layout.PROGRAMS}:/app:ro", *volumes)
    return ("unshare", *namespaces, *entering(workspace, tmp, *files), *as_user(user))


def started(workspace: Workspace, program: Program, variables: Variables = None) -> Contained:
    process = program.start(workspace, variables)
    return Contained(program, process, leaf_of(process))


def contain(
    workspace: Workspace, program: Program, *volumes: str, variables: Variables = None, **options: Any
) -> Contained:
    return started(workspace, program.under(*launcher_for(workspace, program, *volumes, **options)), variables)


def joining(pod: Contained, shared: Words = POD) -> tuple[Argument, ...]:
    return ("nsenter", "--target", pod.pid, *shared)


def sidecar(
    workspace: Workspace, target: Contained, *volumes: str, rights: Words = as_user(USER), shared: Words = POD
) -> tuple[Argument, ...]:
    """The tool in a container that shares process ids and the network, as in a pod. /out is the folder `out`."""
    out = workspace.folder / "out"
    if not out.exists():
        volume(workspace, "out")
    tool = (f"{layout.BUILD}/bin:/tool/bin:ro", f"{layout.BUILD}/lib:/tool/lib:ro", f"{out}:/out:rw")
    return (*joining(target, shared), *entering(workspace, READ_ONLY, *tool, *volumes), *rights, "/tool/bin/clrscope")


def record_steady(workspace: Workspace, pid: int, *options: Argument) -> Recording:
    """Checks the time in the `steady` scenario against the kernel's count."""
    before = procfs.cpu_ns(pid)
    recorder = attach(workspace, pid, *options)
    let_work(pid, 100 * MILLISECOND)
    recording = recorder.stop()
    most = procfs.cpu_ns(pid) - before + 30 * MILLISECOND
    assert 50 * MILLISECOND < recording.stacks().through(WORK).total < most
    return recording


def record_from(workspace: Workspace, tool: tuple[Argument, ...], *target: Argument) -> Recording:
    """For a `sidecar`."""
    name = workspace.new_path(".clrscope").name
    workspace.start(*tool, "record", *target, "-d", "300ms", "-o", f"/out/{name}").succeed()
    return Recording(workspace, workspace.folder / "out" / name)

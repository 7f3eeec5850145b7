"""A workspace in namespaces of its own, where the tool can see only what was started there."""

import subprocess

from testbed.process import Argument, Process
from testbed.workspace import Variables, Workspace

NAMESPACES = ("--user", "--pid", "--mount", "--net")
UNSHARE = ("unshare", *NAMESPACES, "--map-root-user", "--fork", "--mount-proc")


def can_isolate() -> bool:
    return subprocess.run([*UNSHARE, "true"], stderr=subprocess.DEVNULL).returncode == 0


class IsolatedWorkspace(Workspace):
    """Its processes take themselves for root's, and have other ids than `Process.pid`."""

    def __init__(self, shares_network: bool = False) -> None:
        super().__init__()
        self._shared = ("--net",) if shares_network else ()
        holder = super().start(*self._unshared(UNSHARE), "sh", "-c", "echo ready; exec cat")
        holder.wait_for_line("ready")
        [self._first_pid] = holder.descendants()

    def start(self, *command: Argument, variables: Variables = None, columns: int | None = None) -> Process:
        enter = ("nsenter", "--target", str(self._first_pid), *NAMESPACES, "--preserve-credentials", "--wd")
        return super().start(*self._unshared(enter), *command, variables=variables, columns=columns)

    def _unshared(self, command: tuple[str, ...]) -> list[str]:
        return [word for word in command if word not in self._shared]

"""wrk's load on the Kestrel service, over loopback."""

import re
import signal
import time
from pathlib import Path

from testbed.process import Argument, Process
from testbed.programs import NEWEST
from testbed.service import url_of
from testbed.workspace import Workspace

CONNECTIONS = 16


class Load:
    """Each connection pauses for `pause_ms` between its requests."""

    def __init__(
        self, workspace: Workspace, service: Process, at_most_seconds: float, path: str = "/quote/1", pause_ms: int = 0
    ) -> None:
        limits: tuple[Argument, ...] = ("--duration", round(at_most_seconds), "--timeout", 30)
        if pause_ms:
            script = workspace.new_path(".lua")
            script.write_text(f"function delay() return {pause_ms} end")
            limits += ("--script", script)
        url = url_of(service) + path
        self._wrk = workspace.start("wrk", "--threads", 1, "--connections", CONNECTIONS, *limits, url)

    def requests(self) -> int:
        """wrk tells only at its end, but it makes one `write` for each request, and the kernel counts those."""
        if not self._wrk.running:
            raise ChildProcessError(f"the load ended early: {self._wrk!r}")
        return int(re.findall(r"syscw: (\d+)", Path(f"/proc/{self._wrk.pid}/io").read_text())[0])

    def stop(self) -> None:
        counted = self.requests()
        self._wrk.signal(signal.SIGINT)
        report = self._wrk.succeed().stdout
        if "Non-2xx" in report or "Socket errors" in report:
            raise ChildProcessError(f"requests failed: {self._wrk!r}")
        # wrk takes up to a tenth of a second to stop.
        served, per_second = map(float, re.findall(r"(\d+) requests in.*Requests/sec:\s*(\S+)", report, re.S)[0])
        if abs(served - counted) > per_second + CONNECTIONS:
            raise ChildProcessError(f"{counted} writes were taken for requests: {self._wrk!r}")


class Twins:
    """Two services, each under its own load. The first is to be profiled."""

    def __init__(self, workspace: Workspace, at_most_seconds: float) -> None:
        services = [NEWEST.service().start(workspace) for _ in range(2)]
        self.pid = services[0].pid
        self._loads = [Load(workspace, service, at_most_seconds) for service in services]

    def speed(self, seconds: float) -> float:
        """Of the first, against the second's."""
        before = [load.requests() for load in self._loads]
        time.sleep(seconds)
        profiled, control = (load.requests() - earlier for load, earlier in zip(self._loads, before))
        return profiled / control

    def stop(self) -> None:
        for load in self._loads:
            load.stop()

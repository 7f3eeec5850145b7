"""Runs a subject of tests/programs/Subjects under a profiler of tests/profilers, and reads what both said."""

import json
import socket
import struct
import uuid
from typing import Any

from testbed import layout
from testbed.programs import Runtime
from testbed.waiting import PATIENCE_SECONDS, wait_until
from testbed.workspace import Variables, Workspace

CLASS_ID = uuid.UUID("7D1E0C52-3B6A-4F19-8E24-5A9C0B7F6D31")


class SubjectRun:
    def __init__(
        self, workspace: Workspace, runtime: Runtime, profiler: str, subject: str, variables: Variables, attach: bool
    ) -> None:
        self._folder = workspace.folder
        self._notes = workspace.new_path(".notes")
        self._notes.touch()
        library = str(layout.TEST_PROFILERS)
        environment = {
            "TEST_PROFILER": profiler,
            "TEST_LIBRARY": library,
            "TEST_NOTES": str(self._notes),
            "GCOV_PREFIX": str(workspace.folder / "counts"),
        }
        if not attach:
            environment |= {
                "CORECLR_ENABLE_PROFILING": "1",
                "CORECLR_PROFILER": f"{{{CLASS_ID}}}",
                "CORECLR_PROFILER_PATH": library,
            }
        assembly = runtime.programs / "Subjects/Subjects.dll"
        self.process = workspace.start(
            runtime.dotnet, assembly, subject, variables={**environment, **(variables or {})}
        )
        version = json.loads(self.process.wait_for_line('["runtime"'))[1]
        if not version.startswith(f"{runtime.major_version}."):
            raise ChildProcessError(f"ran on .NET {version}, not {runtime.major_version}: {self.process!r}")

    def seen(self, kind: str) -> list[Any]:
        """What the profiler noted."""
        return _of_kind(kind, self._notes.read_text())

    def truth(self, kind: str) -> list[Any]:
        """What the subject noted."""
        return _of_kind(kind, self.process.stdout)

    def attach(self, client_data: bytes = b"") -> int:
        """The runtime's answer, an HRESULT."""
        path = f"{layout.TEST_PROFILERS}\0".encode("utf-16-le")
        request = struct.pack("<I16sI", 10_000, CLASS_ID.bytes_le, len(path) // 2) + path
        request += struct.pack("<I", len(client_data)) + client_data
        address = wait_until(lambda: list(self._folder.glob(f"dotnet-diagnostic-{self.process.pid}-*")), "a socket")
        with socket.socket(socket.AF_UNIX) as diagnostics:
            diagnostics.settimeout(PATIENCE_SECONDS)
            diagnostics.connect(str(address[0]))
            diagnostics.sendall(struct.pack("<14sHBBH", b"DOTNET_IPC_V1", 20 + len(request), 3, 1, 0) + request)
            return int.from_bytes(diagnostics.makefile("rb").read(24)[20:], "little")

    def finish(self, *, expects_log: bool = False) -> "SubjectRun":
        """An exception that left a callback is logged, and fails the run."""
        self.process.close_input()
        self.process.succeed()
        if self.seen("log") and not expects_log:
            raise ChildProcessError(f"the profiler logged {self.seen('log')[:10]}")
        return self


def _of_kind(kind: str, notes: str) -> list[Any]:
    return [json.loads(line)[1] for line in notes.split("\n")[:-1] if line.startswith(f'["{kind}",')]

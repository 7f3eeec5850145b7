"""A scratch folder with the processes that run in it, which all go when it is closed."""

import os
import shutil
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Self

from testbed import layout, procfs
from testbed.process import Argument, Process

if TYPE_CHECKING:
    import pwd

Variables = Mapping[str, str] | None


class Workspace:
    def __init__(self, tool: Path = layout.TOOL, user: "pwd.struct_passwd | None" = None) -> None:
        self.tool = tool
        self.user = user
        # Also the processes' TMPDIR. It is short, because it holds sockets, whose paths end at 107 bytes.
        self.folder = Path(tempfile.mkdtemp(prefix="e2e-"))
        self.environment = {**os.environ, "TMPDIR": str(self.folder), "TERM": "xterm"}
        for name in ("NO_COLOR", "COLUMNS"):
            self.environment.pop(name, None)
        if user:
            os.chown(self.folder, user.pw_uid, user.pw_gid)
            self.environment["HOME"] = str(self.folder)
        self._processes: list[Process] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes:
            process.end()
        # On Windows, a console can outlast its program and hold the folder.
        shutil.rmtree(self.folder, ignore_errors=sys.platform == "win32")

    def start(self, *command: Argument, variables: Variables = None, columns: int | None = None) -> Process:
        process = Process(command, self.folder, {**self.environment, **(variables or {})}, self.user, columns)
        self._processes.append(process)
        return process

    def output_of(self, *command: Argument, variables: Variables = None) -> str:
        return self.start(*command, variables=variables).succeed().stdout

    def clrscope(self, *arguments: Argument, variables: Variables = None, columns: int | None = None) -> Process:
        return self.start(self.tool, *arguments, variables=variables, columns=columns)

    def new_path(self, ending: str) -> Path:
        """A name in the folder for the output of the next process."""
        return self.folder / f"output-{len(self._processes)}{ending}"

    def note_ready(self, process: Process) -> None:
        """Afterwards its `pid` is the one to give the tool."""

    def is_sampling(self, pid: int, recording: Path) -> bool:
        return bool(procfs.timers(pid))

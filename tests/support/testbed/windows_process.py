"""A child process on Windows itself, with a hidden console of its own so that it can be sent Ctrl-C."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from testbed.process_base import Argument, ProcessBase
from testbed.waiting import PATIENCE_SECONDS

CREATE_NO_WINDOW = 0x08000000
# Only a process on the same console can send it.
SEND_CTRL_C = """
import ctypes, sys
system = ctypes.windll.kernel32
system.FreeConsole()
sys.exit(not (system.AttachConsole(int(sys.argv[1])) and system.SetConsoleCtrlHandler(None, True)
              and system.GenerateConsoleCtrlEvent(0, 0)))
"""


class Process(ProcessBase):
    def __init__(
        self,
        command: Sequence[Argument],
        folder: Path,
        environment: Mapping[str, str],
        user: None = None,
        columns: None = None,
    ) -> None:
        self.command = [str(argument) for argument in command]
        self._outputs = Path(tempfile.mkdtemp(prefix="output-"))
        theirs, ours = os.pipe()
        self._input = open(ours, "wb", buffering=0)
        with open(self._outputs / "out", "ab") as stdout, open(self._outputs / "err", "ab") as stderr:
            self._child = subprocess.Popen(
                self.command,
                stdin=theirs,
                stdout=stdout,
                stderr=stderr,
                cwd=folder,
                env=environment,
                creationflags=CREATE_NO_WINDOW,
            )
        os.close(theirs)
        self.pid = self._child.pid

    @property
    def stdout(self) -> str:
        return (self._outputs / "out").read_bytes().decode(errors="replace")

    @property
    def stderr(self) -> str:
        return (self._outputs / "err").read_bytes().decode(errors="replace")

    def signal(self, number: int) -> None:
        if number == signal.SIGINT:
            subprocess.run([sys.executable, "-c", SEND_CTRL_C, str(self.pid)], check=True)
        else:
            self._child.kill()

    def wait(self) -> int:
        return self._child.wait(PATIENCE_SECONDS)

    def end(self) -> None:
        """Kills it and whatever it started."""
        if self.running:
            subprocess.run(["taskkill", "/f", "/t", "/pid", str(self.pid)], capture_output=True)
        self._child.kill()
        self.wait()
        self._input.close()
        with suppress(OSError):
            for file in self._outputs.iterdir():
                file.unlink()
            self._outputs.rmdir()

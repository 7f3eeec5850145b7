"""What a child process of a test offers on every system."""

import shlex
import subprocess
from abc import ABC, abstractmethod
from pathlib import Path
from typing import IO, Self

from testbed.waiting import wait_until

Argument = str | int | Path


class ProcessBase(ABC):
    command: list[str]
    # As the tool knows it, which under Wine is not as the tests' own system does.
    pid: int
    _child: subprocess.Popen[bytes]
    _input: IO[bytes]

    @property
    @abstractmethod
    def stdout(self) -> str:
        ...

    @property
    @abstractmethod
    def stderr(self) -> str:
        ...

    @abstractmethod
    def wait(self) -> int:
        ...

    def __repr__(self) -> str:
        status = self._child.poll()
        return f"{shlex.join(self.command)}\nexit code: {status}\n{self.stdout[-2000:]}\n{self.stderr[-2000:]}"

    @property
    def running(self) -> bool:
        return self._child.poll() is None

    def send(self, text: str) -> None:
        self._input.write(text.encode())

    def close_input(self) -> None:
        self._input.close()

    def wait_for_line(self, start: str) -> str:
        def find() -> str | None:
            running = self.running
            lines = [line for line in self.stdout.split("\n")[:-1] if line.startswith(start)]
            if not lines and not running:
                raise ChildProcessError(f"ended without printing '{start}': {self!r}")
            return lines[0] if lines else None

        return wait_until(find, f"'{start}' from {shlex.join(self.command)}")

    def succeed(self) -> Self:
        if self.wait() != 0:
            raise ChildProcessError(f"failed: {self!r}")
        return self

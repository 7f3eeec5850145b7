"""Makes continuous recordings with the tool, and reads their folders with it."""

import signal
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from testbed.process import Argument, Process
from testbed.recording import Recording
from testbed.waiting import wait_until
from testbed.workspace import Workspace


def records_in(period: Path) -> bytes:
    """Of its first process, past the headers of the file and the chunk."""
    return zlib.decompress(period.read_bytes()[28:])


@dataclass(frozen=True)
class Periods:
    """A `clrscope record --every` that may still be running."""

    workspace: Workspace
    process: Process
    folder: Path

    @staticmethod
    def start(workspace: Workspace, every: str, *arguments: Argument, folder: Path | None = None) -> "Periods":
        folder = folder or workspace.new_path("")
        return Periods(workspace, workspace.clrscope("record", "--every", every, "-o", folder, *arguments), folder)

    @property
    def files(self) -> list[Path]:
        return sorted(self.folder.glob("*.clrscope"))

    @property
    def merged(self) -> Recording:
        return Recording(self.workspace, self.folder)

    def recordings(self) -> list[Recording]:
        return [Recording(self.workspace, file) for file in self.files]

    def processes(self) -> list[list[Any]]:
        """What `info` says of each file."""
        return [recording.json("info")["processes"] for recording in self.recordings()]

    def wait_for_more(self, count: int = 1) -> "Periods":
        known = set(self.files)

        def has_them() -> bool:
            if not self.process.running:
                raise ChildProcessError(f"ended before it wrote {count} more periods: {self.process!r}")
            return len(set(self.files) - known) >= count

        wait_until(has_them, f"{count} more periods in {self.folder}")
        return self

    def wait_for_message(self, text: str) -> "Periods":
        wait_until(lambda: text in self.process.stderr or not self.process.running, f"the tool to say '{text}'")
        if text not in self.process.stderr:
            raise ChildProcessError(f"ended without saying '{text}': {self.process!r}")
        return self

    def finish(self) -> "Periods":
        self.process.succeed()
        return self

    def stop(self, stop_signal: int = signal.SIGINT) -> "Periods":
        self.process.signal(stop_signal)
        return self.finish()

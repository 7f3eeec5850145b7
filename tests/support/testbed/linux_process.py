"""A child process in a session of its own, so that everything it starts can be found and ended."""

import fcntl
import os
import pty
import pwd
import selectors
import signal
import subprocess
import tempfile
import termios
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from testbed import procfs
from testbed.process_base import Argument, ProcessBase
from testbed.waiting import PATIENCE_SECONDS


class Process(ProcessBase):
    """Its output goes to files, which unlike pipes neither fill up nor wait for survivors to close them.

    With `columns`, it runs on a terminal of that width, and `stdout` is all that the terminal was sent.
    """

    def __init__(
        self,
        command: Sequence[Argument],
        folder: Path,
        environment: Mapping[str, str],
        user: pwd.struct_passwd | None = None,
        columns: int | None = None,
    ) -> None:
        self.command = [str(argument) for argument in command]
        self._stdout = tempfile.TemporaryFile("a+b", buffering=0)
        self._stderr = tempfile.TemporaryFile("a+b", buffering=0)
        self._screen: threading.Thread | None = None
        if columns:
            ours, theirs = pty.openpty()
            termios.tcsetwinsize(theirs, (40, columns))
            self._screen = threading.Thread(target=self._copy_screen, args=[os.dup(ours)], daemon=True)
            self._screen.start()
        else:
            theirs, ours = os.pipe()
        self._input = open(ours, "wb", buffering=0)

        def prepare() -> None:
            # A shell starts background jobs with SIGINT ignored, and children would inherit that.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            if columns:
                fcntl.ioctl(0, termios.TIOCSCTTY, 0)

        self._child = subprocess.Popen(
            self.command,
            stdin=theirs,
            stdout=theirs if columns else self._stdout,
            stderr=theirs if columns else self._stderr,
            cwd=folder,
            env=environment,
            user=user.pw_uid if user else None,
            group=user.pw_gid if user else None,
            extra_groups=[] if user else None,
            start_new_session=True,
            # Without it, Python need not copy its own memory to start a process.
            preexec_fn=prepare if columns or signal.getsignal(signal.SIGINT) == signal.SIG_IGN else None,
        )
        os.close(theirs)
        self.pid = self._child.pid

    @property
    def stdout(self) -> str:
        return _text_of(self._stdout)

    @property
    def stderr(self) -> str:
        return _text_of(self._stderr)

    def signal(self, number: int) -> None:
        self._child.send_signal(number)

    def wait(self) -> int:
        """The exit code, or minus the signal that killed it."""
        # Popen's own timeout would poll, and notice the end up to 50 ms late.
        if self.running:
            with open(os.pidfd_open(self._child.pid), "rb", buffering=0) as ended, selectors.PollSelector() as selector:
                selector.register(ended, selectors.EVENT_READ)
                if not selector.select(PATIENCE_SECONDS):
                    raise TimeoutError(f"hangs: {self!r}")
        code = self._child.wait()
        if self._screen:
            self._screen.join(PATIENCE_SECONDS)
        return code

    def descendants(self) -> list[int]:
        return [pid for pid in procfs.session_members(self._child.pid) if pid != self._child.pid]

    def end(self) -> None:
        """Kills it and whatever it started."""
        self._child.kill()
        for pid in self.descendants():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.wait()
        for file in (self._input, self._stdout, self._stderr):
            file.close()

    def _copy_screen(self, terminal: int) -> None:
        # Reading fails once no process has the terminal open.
        with suppress(OSError):
            while shown := os.read(terminal, 65536):
                self._stdout.write(shown)
        os.close(terminal)


def _text_of(file: IO[bytes]) -> str:
    return os.pread(file.fileno(), os.fstat(file.fileno()).st_size, 0).decode(errors="replace")

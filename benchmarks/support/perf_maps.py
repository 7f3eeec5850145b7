"""A workspace whose programs can name their JIT code for perf, in files that go when it is closed."""

from pathlib import Path

from testbed.process import Argument
from testbed.workspace import Workspace

# With W^X, JIT code is mapped from a file, and perf does not look in the map for it.
_VARIABLES = ("DOTNET_PerfMapEnabled=1", "DOTNET_EnableWriteXorExecute=0")


class PerfMapWorkspace(Workspace):
    def __enter__(self) -> "PerfMapWorkspace":
        self._pids = self.folder / "mapped-pids"
        self._pids.touch()
        return self

    def __exit__(self, *_: object) -> None:
        pids = self._pids.read_text().split()
        super().__exit__()
        # perf looks only in /tmp, so the files cannot be in the workspace.
        for pid in pids:
            for name in (f"perf-{pid}.map", f"perfinfo-{pid}.map", f"jit-{pid}.dump"):
                Path("/tmp", name).unlink(missing_ok=True)

    @property
    def with_perf_map(self) -> tuple[Argument, ...]:
        """Goes before a command. It notes the process id, which is not known here when a profiler launches it."""
        return ("sh", "-c", 'echo $$ >>"$0"; exec env "$@"', self._pids, *_VARIABLES)

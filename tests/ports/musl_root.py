"""A workspace whose processes see a file system like a bare Alpine container's: musl, and nothing of glibc."""

import shutil
from pathlib import Path

from testbed.isolation import IsolatedWorkspace
from testbed.process import Argument, Process
from testbed.workspace import Variables

LOADER = Path("/lib/ld-musl-x86_64.so.1")
TERMINAL = "l/linux"


class MuslRoot(IsolatedWorkspace):
    def __init__(self, *visible: Path) -> None:
        """The folders in `visible` keep their paths."""
        super().__init__()
        self._root = self.folder / "root"
        shutil.copy(LOADER, self._parent_made(LOADER))
        shutil.copy(f"/lib/terminfo/{TERMINAL}", self._parent_made(Path("/etc/terminfo", TERMINAL)))
        self._parent_made(Path("/etc/passwd")).write_text("guest:x:405:100:::\nalpinist:x:0:0:::\n")
        for folder in (self.folder, Path("/dev"), Path("/proc"), *visible):
            inside = self._parent_made(folder)
            inside.mkdir()
            super().start("mount", "--rbind", folder, inside).succeed()

    def start(self, *command: Argument, variables: Variables = None, columns: int | None = None) -> Process:
        enter = ("unshare", "--root", self._root, "--wd", self.folder)
        return super().start(*enter, *command, variables=variables, columns=columns)

    def _parent_made(self, path: Path) -> Path:
        inside = self._root / path.relative_to("/")
        inside.parent.mkdir(parents=True, exist_ok=True)
        return inside

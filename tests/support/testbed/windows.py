"""Runs Windows programs: under Wine, or on Windows itself."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from testbed import layout
from testbed.process import Argument, Process
from testbed.programs import Runtime
from testbed.workspace import Variables, Workspace

UNDER_WINE = sys.platform != "win32"
BUILD = layout.BUILD / "win-x64"
TOOL = BUILD / "bin/clrscope.exe"
LIBRARIES = BUILD / "lib/clrscope/win-x64"
NATIVE_TESTS = BUILD / "tests/windows"
HOME = layout.DEPS / "win-x64"

# Not through the `wine` script, which would start a shell for each program and complain of the missing 32-bit half.
WINE = Path("/usr/lib/wine/wine64")
WINE_SERVER = WINE.with_name("wineserver")
WINE_VARIABLES = {
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "winedbg.exe=",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "LANG": "C.UTF-8",
    "LC_ALL": "C.UTF-8",
}


class WindowsRuntime(Runtime):
    @property
    def dotnet(self) -> Path:
        return super().dotnet.with_suffix(".exe")


RUNTIMES = tuple(WindowsRuntime(major_version, HOME, BUILD / "programs") for major_version in (8, 10))
NEWEST = RUNTIMES[-1]


@dataclass(frozen=True)
class ProcessFacts:
    created: int
    pid: int
    threads: int
    handles: int
    name: str


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\") if UNDER_WINE else str(path)


@contextmanager
def windows_machine() -> Iterator[dict[str, str]]:
    """Gives the variables with which programs run on it. Under Wine it is a new one, which goes afterwards."""
    if not UNDER_WINE:
        yield {}
        return
    with tempfile.TemporaryDirectory(prefix="wine-") as prefix:
        variables = {**WINE_VARIABLES, "WINEPREFIX": prefix, "TMPDIR": tempfile.gettempdir()}

        def run(*command: Argument) -> None:
            # Or Wine would offer to download Mono and Gecko. Later, .NET needs its mscoree.dll to load assemblies.
            environment = {**os.environ, **variables, "WINEDLLOVERRIDES": "mscoree=;mshtml="}
            subprocess.run(list(map(str, command)), env=environment, check=True, stdin=subprocess.DEVNULL)

        run(WINE_SERVER, "--persistent")
        try:
            run(WINE, "wineboot", "--init")
            yield variables
        finally:
            run(WINE_SERVER, "--kill")
            run(WINE_SERVER, "--wait")


class WindowsWorkspace(Workspace):
    """A path that is given as a Path reaches the program in Windows's form."""

    def __init__(self, machine: dict[str, str]) -> None:
        super().__init__(TOOL)
        # Wine finds its server through TMPDIR.
        self.environment |= {**machine, "TMPDIR": tempfile.gettempdir()}

    def start(self, *command: Argument, variables: Variables = None, columns: int | None = None) -> Process:
        words = [windows_path(word) if isinstance(word, Path) else word for word in command]
        return super().start(*([WINE] if UNDER_WINE else []), *words, variables=variables, columns=columns)

    def processes(self) -> list[ProcessFacts]:
        rows = [line.split(maxsplit=4) for line in self.output_of(NATIVE_TESTS / "process-facts.exe").splitlines()]
        return [ProcessFacts(int(row[0]), int(row[1]), int(row[2]), int(row[3]), row[4]) for row in rows]

    def facts_of(self, pid: int) -> ProcessFacts:
        return next(process for process in self.processes() if process.pid == pid)

    def note_ready(self, process: Process) -> None:
        if UNDER_WINE:
            name = process.command[1].rpartition("\\")[2]
            process.pid = max((each.created, each.pid) for each in self.processes() if each.name == name)[1]

    def is_sampling(self, pid: int, recording: Path) -> bool:
        return recording.exists() and recording.stat().st_size > 0

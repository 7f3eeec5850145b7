"""What the tests of every package share: its name, reading ELF files, and the proof that a tool profiles."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from checks import assert_saw_steady_work

from testbed import layout
from testbed.programs import NEWEST, Runtime
from testbed.recording import record_by_attach, record_by_launch
from testbed.workspace import Workspace

[VERSION] = re.findall(r"project\(clrscope VERSION (\S+)", (layout.ROOT / "CMakeLists.txt").read_text())
MANUAL = (layout.ROOT / "docs/install.md").read_text()
ON_MUSL = Runtime(10, layout.DEPS / "linux-musl-x64", layout.BUILD / "linux-musl-x64/programs")
GLIBC = {"libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "ld-linux-x86-64.so.2", "ld-linux-aarch64.so.1"}


@dataclass(frozen=True)
class Elf:
    needed: set[str]
    search_paths: list[str]
    versions: set[str]
    exports: set[str]

    @staticmethod
    def read(path: Path) -> "Elf":
        command = ["readelf", "--wide", "--dynamic", "--dyn-syms", "--version-info", str(path)]
        text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        return Elf(
            set(re.findall(r"\(NEEDED\).*\[(.*)\]", text)),
            re.findall(r"\(R(?:UN)?PATH\).*\[(.*)\]", text),
            set(re.findall(r"Name: (\S+) +Flags", text)),
            set(re.findall(r" (?:GLOBAL|WEAK|UNIQUE) +\w+ +\d+ (\S+)", text)),
        )

    @property
    def glibc(self) -> tuple[int, ...]:
        """The oldest that it loads with."""
        return max(as_numbers(name.removeprefix("GLIBC_")) for name in self.versions if name.startswith("GLIBC_"))


def as_numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def stated_glibc(row: str) -> tuple[int, ...]:
    [version] = re.findall(rf"^\| {re.escape(row)} \|.*?glibc (2\.\d+)", MANUAL, re.MULTILINE)
    return as_numbers(version)


def assert_profiles(workspace: Workspace, runtime: Runtime = NEWEST, *, by_attach: bool = False) -> None:
    record = record_by_attach if by_attach else record_by_launch
    run = record(workspace, runtime.scenario("steady", seconds=0.2))
    assert_saw_steady_work(run.recording.stacks(), run.truth["cpu_ns"])

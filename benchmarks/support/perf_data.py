"""Reads perf's samples through `perf script`."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from testbed.workspace import Workspace

UNKNOWN = "[unknown]"

_FRAME = re.compile(r"\s*([0-9a-f]+) (.*) \((.*?)(?: \(deleted\))?\)")


@dataclass(frozen=True)
class Frame:
    symbol: str
    file: str
    in_kernel: bool

    @property
    def is_precompiled(self) -> bool:
        return self.file.endswith(".dll")

    @property
    def is_in_perf_map(self) -> bool:
        return self.file.endswith(".map")


@dataclass(frozen=True)
class Sample:
    unix_ns: int
    cpu_ns: int
    frames: tuple[Frame, ...]  # outermost first


def read_samples(workspace: Workspace, file: Path) -> list[Sample]:
    text = workspace.output_of("perf", "script", "-i", file, "--ns", "--no-inline", "-F", "time,period,ip,sym,dso")
    samples = []
    for paragraph in text.strip().split("\n\n"):
        heading, *lines = paragraph.splitlines()
        time, period = heading.split()
        frames = tuple(_frame(line) for line in reversed(lines)) or (Frame(UNKNOWN, UNKNOWN, False),)
        samples.append(Sample(int(time.rstrip(":").replace(".", "")), int(period), frames))
    return samples


@cache
def _frame(line: str) -> Frame:
    match = _FRAME.fullmatch(line)
    if not match:
        raise ValueError(f"perf script printed a line that is not a frame: {line}")
    address, symbol, file = match.groups()
    return Frame(symbol, file, int(address, 16) >> 48 == 0xFFFF)

"""What reading a very large recording costs, and how that grows with its size."""

import os
import subprocess
import time
from pathlib import Path

from benchmarks.support.table import Table, judged
from testbed import layout
from testbed.workspace import Workspace

COMMANDS = {
    "`report`": ("report", "in.clrscope"),
    "`report --tree`": ("report", "in.clrscope", "--tree"),
    "`diff`, with itself": ("diff", "in.clrscope", "in.clrscope"),
    "`export` as a page": ("export", "in.clrscope", "-o", "out.html"),
    "`export` for pprof": ("export", "in.clrscope", "-o", "out.pb.gz"),
}


def run(quick: bool) -> list[Table]:
    samples = 100_000 if quick else 10_000_000
    tenth, whole = _costs(samples // 10), _costs(samples)
    rows = []
    for label, (seconds, megabytes) in whole.items():
        has_target = label.startswith("`report")
        slower, larger = seconds / tenth[label][0], megabytes / tenth[label][1]
        figures = [
            (f"{seconds:.2f} s", seconds < 3),
            (f"{megabytes:,.0f} MB", megabytes < 1000),
            (f"{slower:.1f}", slower <= 12),
            (f"{larger:.1f}", larger <= 12),
        ]
        rows.append([label, *(judged(figure, is_met, has_target) for figure, is_met in figures)])
    header = ["command", "time; target < 3 s", "memory; < 1 GB", "time against a tenth; ≤ 12", "memory likewise"]
    return [
        Table(f"{samples:,} samples in {samples // 20:,} distinct stacks; reports at their best of 3:", header, rows)
    ]


def _costs(samples: int) -> dict[str, tuple[float, float]]:
    with Workspace() as workspace:
        workspace.output_of(layout.BUILD / "benchmarks/large_recording", "in.clrscope", samples, samples // 20)
        turns = {label: range(3 if label.startswith("`report") else 1) for label in COMMANDS}
        return {label: min(_cost(workspace.folder, COMMANDS[label]) for _ in turns[label]) for label in COMMANDS}


def _cost(folder: Path, arguments: tuple[str, ...]) -> tuple[float, float]:
    start = time.monotonic()
    with subprocess.Popen(
        [layout.TOOL, *arguments], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as tool:
        _, status, usage = os.wait4(tool.pid, 0)
        if status != 0:
            raise ChildProcessError(f"{arguments} failed: {tool.communicate()[1]!r}")
    return time.monotonic() - start, usage.ru_maxrss / 1024

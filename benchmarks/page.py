"""The size of the page, and how long Chromium takes to draw it and to answer."""

import json
import random
import subprocess
import time
from pathlib import Path
from statistics import median

from benchmarks.support.table import Table, judged
from testbed import layout
from testbed.compiler import compile_command
from testbed.workspace import Workspace


def run(quick: bool) -> list[Table]:
    subprocess.run([layout.ROOT / "scripts/test-browser", "--install"], check=True)
    classes, stacks, rounds = (30, 5_000, 1) if quick else (600, 500_000, 5)
    with Workspace() as workspace:
        recording = workspace.folder / "compiler.clrscope"
        workspace.clrscope("record", "-o", recording, "--", *compile_command(workspace.folder, classes)).succeed()
        rows = [
            [f"the C# compiler, {classes} classes", *_measure(workspace, recording, rounds, has_target=True)],
            [f"{stacks:,} random stacks", *_measure(workspace, _random_stacks(workspace, stacks), rounds)],
        ]
    header = ["profile", "export, s", "MB; target < 3", "first draw, ms; target ≤ 1,000", "zoom, ms; target ≤ 50"]
    caption = f"The page in Chromium without a GPU, until the frame is painted; medians of {rounds} loads:"
    return [Table(caption, [*header, "slowest zoom, ms", "search, ms", "invert, ms"], rows)]


def _random_stacks(workspace: Workspace, count: int) -> Path:
    """Each is 23 frames deep, and shares all but its last 3 with others."""
    chance = random.Random(1)
    names = [f"Shop.T{n // 10}.M{n}()" for n in range(20_000)]
    trunks = [";".join([*names[:10], *chance.sample(names, 10)]) for _ in range(100)]
    path = workspace.folder / "random.folded"
    with path.open("w") as lines:
        for _ in range(count):
            print(";".join([chance.choice(trunks), *chance.sample(names, 3)]), chance.randint(1, 39), file=lines)
    return path


def _measure(workspace: Workspace, profile: Path, rounds: int, has_target: bool = False) -> list[str]:
    page = profile.with_suffix(".html")
    started = time.perf_counter()
    workspace.clrscope("export", profile, "-o", page).succeed()
    seconds = time.perf_counter() - started
    megabytes = page.stat().st_size / 1e6
    times = json.loads(workspace.output_of("node", layout.ROOT / "tests/browser/measure.js", page, rounds))
    draw, zoom, search, invert = (median(times[action]) for action in ("draw", "zoom", "search", "invert"))
    return [
        f"{seconds:.1f}",
        judged(f"{megabytes:.2f}", megabytes < 3, has_target),
        judged(f"{draw:,.0f}", draw <= 1000, has_target),
        judged(f"{zoom:,.0f}", zoom <= 50, has_target),
        *(f"{milliseconds:,.0f}" for milliseconds in (max(times["zoom"]), search, invert)),
    ]

"""Compares the tiers that clrscope infers with the true ones in perf's map, in one process at one time."""

import re
import time
from collections import Counter
from pathlib import Path

from benchmarks.support import perf_data
from benchmarks.support.load import Load
from benchmarks.support.perf_maps import PerfMapWorkspace
from benchmarks.support.profilers import Clrscope, Perf
from benchmarks.support.table import Table
from testbed.compiler import compile_command
from testbed.programs import NEWEST
from testbed.recording import Recording
from testbed.workspace import Workspace

TIERS = ("unoptimised", "precompiled", "optimised")
TIER_OF_LABEL = {
    "QuickJitted": "unoptimised",
    "MinOptJitted": "unoptimised",
    "InstrumentedTier": "unoptimised",
    "PreJIT": "precompiled",
    "Optimized": "optimised",
    "OptimizedTier1": "optimised",
    "OptimizedTier1OSR": "optimised",
    "InstrumentedTierOptimized": "optimised",
}
# At one rate, perf could fall in step with clrscope and keep landing in its signal handler.
PERF = Perf(997)


def run(quick: bool) -> list[Table]:
    rows = [*_compiler(20 if quick else 600), *_kestrel(3 if quick else 15)]
    header = ["program", "profiler", "managed self time", *TIERS, "worst difference, points"]
    return [Table("Shares of managed self time:", header, rows)]


def _compiler(classes: int) -> list[list[str]]:
    with PerfMapWorkspace() as workspace:
        theirs = workspace.folder / "compiler.perf"
        command = (*workspace.with_perf_map, *compile_command(workspace.folder, classes))
        ours = Clrscope().launch(workspace, *PERF.recorder(theirs), "--", *command)
        return _rows("C# compiler, launched", workspace, ours, theirs)


def _kestrel(seconds: float) -> list[list[str]]:
    with PerfMapWorkspace() as workspace:
        service = PERF.start_target(workspace, NEWEST.service())
        ours, theirs = Clrscope().attach(workspace, service.pid), PERF.attach(workspace, service.pid)
        load = Load(workspace, service, at_most_seconds=seconds + 60)
        time.sleep(seconds)
        load.stop()
        return _rows("Kestrel, attached", workspace, ours.stop(), theirs.stop())


def _rows(program: str, workspace: Workspace, ours: Path, theirs: Path) -> list[list[str]]:
    report = Recording(workspace, ours).json("report", "--tiers")
    inferred = Counter({tier["name"]: tier["self"] for tier in report["tiers"] if tier["name"] in TIERS})
    true: Counter[str] = Counter()
    for sample in perf_data.read_samples(workspace, theirs):
        if tier := _tier_of(sample.frames[-1]):
            true[tier] += sample.cpu_ns

    def cells(times: Counter[str]) -> list[str]:
        return [f"{times.total() / 10**9:.2f} s", *(f"{times[tier] / times.total():.1%}" for tier in TIERS)]

    points = 100 * max(abs(inferred[tier] / inferred.total() - true[tier] / true.total()) for tier in TIERS)
    return [[program, "clrscope", *cells(inferred), f"{points:.1f}"], [program, "perf", *cells(true), ""]]


def _tier_of(frame: perf_data.Frame) -> str | None:
    if frame.is_precompiled:
        return "precompiled"
    # A method's name ends in its label. A stub has none.
    label = re.search(r"\)\[(\w+)\]$", frame.symbol)
    return TIER_OF_LABEL[label[1]] if label and frame.is_in_perf_map else None

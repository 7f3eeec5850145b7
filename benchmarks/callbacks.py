"""Compares a callback through the library with a hand-written table entry. callbacks.cpp does the timing."""

import json
import subprocess
from collections import defaultdict

from benchmarks.support.estimate import Estimate
from benchmarks.support.table import Table, judged
from testbed import layout

MOST_ADDED_NS = 2
KINDS = {
    "plain": "plain: `object_allocated`",
    "answer": "with an answer: `jit_inlining`",
    "spans": "with three spans: `moved_references2`",
    "not_overridden": "not overridden: `class_load_started`",
}


def run(quick: bool) -> list[Table]:
    turns, seconds = (2, 0.001) if quick else (120, 0.05)
    command = [
        str(layout.BUILD / "benchmarks/callback_benchmark"),
        f"--benchmark_repetitions={turns}",
        f"--benchmark_min_time={seconds}",
        "--benchmark_enable_random_interleaving=true",
        "--benchmark_format=json",
    ]
    times: defaultdict[str, list[float]] = defaultdict(list)
    for result in json.loads(subprocess.check_output(command))["benchmarks"]:
        if result.get("error_occurred"):
            raise ChildProcessError(f"{result['name']}: {result['error_message']}")
        if result["run_type"] == "iteration":
            times[result["name"]].append(result["cpu_time"])

    rows = [["target", "", "", f"≤ {MOST_ADDED_NS}"]]
    for kind, label in KINDS.items():
        by_hand, library = (Estimate.of(times[f"{kind}/{way}"]) for way in ("by_hand", "library"))
        added = library.mean - by_hand.mean
        cells = [f"{time.mean:.2f} ± {time.margin:.2f}" for time in (by_hand, library)]
        rows.append([label, *cells, judged(f"{added:.2f}", added <= MOST_ADDED_NS)])
    caption = f"Nanoseconds a call; the mean of {turns} turns, with its 95% confidence interval:"
    return [Table(caption, ["callback", "by hand", "through the library", "added"], rows)]

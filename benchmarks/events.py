"""How near the events of `record -e` come to what a program counted itself, and what they cost a loaded service."""

from collections.abc import Callable

from benchmarks.slowdown import Plan, kestrel_slowdowns, slowdown_row, verdicts
from benchmarks.support.estimate import Estimate
from benchmarks.support.load import CONNECTIONS
from benchmarks.support.profilers import Clrscope, DotnetTrace, Profiler
from benchmarks.support.table import Table, judged
from testbed.programs import ALL_RUNTIMES, MONO, Mono, Runtime
from testbed.recording import Run, record_by_attach
from testbed.workspace import Workspace

# GC, contention, exceptions, allocation samples, and the JIT and loader events that its names need.
SAME_EVENTS = "Microsoft-Windows-DotNETRuntime:0x8000000C019:4"
EVERY_EVENT, WITH_AWAITS = Clrscope("-e", "all"), Clrscope("-e", "all", "--async")
SETUPS = (None, Clrscope(), EVERY_EVENT, WITH_AWAITS, DotnetTrace("--providers", SAME_EVENTS))
# The one with a target gets the most turns.
ROUND = (*SETUPS, EVERY_EVENT, EVERY_EVENT)
PATHS = {"/quote/1": "computes for 0.1 ms and returns one small object", "/orders/20": "awaits, and returns 20 objects"}


def run(quick: bool) -> list[Table]:
    plan = Plan(SETUPS, 0.2, 0.2, 0) if quick else Plan(ROUND, 15, 1, 210, settling_seconds=0.6)
    return [_accuracy(1 if quick else 3), *(_cost(plan, path) for path in PATHS)]


def _accuracy(runs: int) -> Table:
    header = [
        "runtime",
        "alloc, in any order",
        "alloc, in strict turns",
        "heap",
        "exception",
        "lock",
        "GC pauses",
        "JIT time",
    ]
    rows = [_errors(runtime, runs) for runtime in ALL_RUNTIMES]
    return Table(f"The worst error of any site, in {runs} runs of each order:", header, rows)


def _errors(runtime: Runtime | Mono, count: int) -> list[str]:
    def worst(runs: list[Run], error: Callable[[Run], float], limit: float | None = None) -> str:
        largest = max(map(error, runs), key=abs)
        return judged(f"{largest:+.1%}", abs(largest) <= (limit or 0), limit is not None)

    def by_site(metric: str, part: str, owner: str) -> Callable[[Run], float]:
        def error(run: Run) -> float:
            stacks = run.recording.stacks(by=metric)
            sites: dict[str, int] = run.truth["result"][part]
            return max((stacks.through(f"Symptoms.{owner}.{site}(").total / sites[site] - 1 for site in sites), key=abs)

        return error

    def in_all(kind: str, key: str, truth: str) -> Callable[[Run], float]:
        def error(run: Run) -> float:
            counts = run.truth["result"]
            seen: int = run.recording.json("report")[kind][key]
            return float(seen / (counts["after"][truth] - counts["before"][truth]) - 1)

        return error

    with Workspace() as workspace:
        shuffled, strict = (
            [
                record_by_attach(
                    workspace, runtime.symptom("Events", shuffled=order, site_mb=150, holds=10, hold_ms=10), "-e", "all"
                )
                for _ in range(count)
            ]
            for order in (1, 0)
        )
        runs, alloc = shuffled + strict, by_site("alloc", "allocated", "Allocating")
        totals = [("gc", "pause_ns", "pause_ns"), ("jit", "time_ns", "jit_ns")]
        return [
            "Mono" if runtime is MONO else f".NET {runtime.major_version}",
            worst(shuffled, alloc, 0.1),
            worst(strict, alloc, 0.1),
            worst(runs, by_site("heap", "kept", "Keeping"), 0.1),
            worst(runs, by_site("exception", "thrown", "Throwing"), 0),
            worst(runs, by_site("lock", "waited_ns", "Contending"), 0.05),
            *("n/a" if runtime is MONO else worst(runs, in_all(*total)) for total in totals),
        ]


def _cost(plan: Plan, path: str) -> Table:
    def target(setup: Profiler | None) -> str:
        return verdicts(Estimate.of(lost[setup]), {"≤ 8%": Estimate(0.08, 0)} if setup is EVERY_EVENT else {})

    lost = kestrel_slowdowns(plan, path)
    rows = [[*slowdown_row(setup, lost), target(setup)] for setup in SETUPS]
    caption = f"Kestrel with {CONNECTIONS} connections, where `{path}` {PATHS[path]}:"
    return Table(caption, ["profiler", "throughput lost", "windows", "target"], rows)

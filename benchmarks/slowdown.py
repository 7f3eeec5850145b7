"""How much less work a program does while it is profiled, from short windows in one long-lived process."""

import math
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from benchmarks.support.estimate import Estimate
from benchmarks.support.load import CONNECTIONS, Load
from benchmarks.support.perf_maps import PerfMapWorkspace
from benchmarks.support.profilers import Clrscope, DotnetTrace, Perf, Profiler
from benchmarks.support.table import Table, judged
from testbed.programs import NEWEST
from testbed.workspace import Workspace

CLRSCOPE, CLRSCOPE_SLOW, DOTNET_TRACE, PERF = Clrscope(), Clrscope("--rate", 100), DotnetTrace(), Perf()
# None is the control: a turn with no profiler.
SETUPS = (None, CLRSCOPE, CLRSCOPE_SLOW, DOTNET_TRACE, PERF)
# The tightest targets get the most turns.
ROUND = (*SETUPS, CLRSCOPE, CLRSCOPE_SLOW, CLRSCOPE_SLOW)
QUIET_SECONDS = 0.1

Window = TypeVar("Window")
Slowdowns = dict[Profiler | None, list[float]]


@dataclass(frozen=True)
class Plan:
    order: Sequence[Profiler | None]
    warm_up_seconds: float
    window_seconds: float
    seconds: float
    # At least, after a profiler has started and after it has stopped.
    settling_seconds: float = 0


@dataclass(frozen=True)
class Turn(Generic[Window]):
    profiler: Profiler | None
    before: Window
    during: Window
    after: Window


def run(quick: bool) -> list[Table]:
    # A window holds a whole number of the 200 ms between the agent's writes, so that it pays for its share.
    busy = _throughput(Plan(SETUPS, 0.2, 0.2, 0) if quick else Plan(ROUND, 3, 0.4, 270))
    served = kestrel_slowdowns(Plan(SETUPS, 0.2, 0.2, 0) if quick else Plan(SETUPS, 12, 0.6, 70))

    peer = Estimate.of(busy[DOTNET_TRACE])
    limits: dict[Profiler | None, dict[str, Estimate]] = {
        CLRSCOPE: {"≤ 5%": Estimate(0.05, 0), "≤ a third of dotnet-trace's": Estimate(peer.mean / 3, peer.margin / 3)},
        CLRSCOPE_SLOW: {"≤ 1%": Estimate(0.01, 0)},
    }
    header = ["profiler", "slowdown", "windows"]
    rows = [[*slowdown_row(setup, busy), verdicts(Estimate.of(busy[setup]), limits.get(setup, {}))] for setup in SETUPS]
    return [
        Table("`throughput`, with 2 busy threads 60 frames deep and 200 idle ones:", [*header, "target"], rows),
        Table(f"Kestrel, with {CONNECTIONS} connections:", header, [slowdown_row(setup, served) for setup in SETUPS]),
    ]


def _throughput(plan: Plan) -> Slowdowns:
    def window() -> tuple[int, int]:
        start = time.monotonic_ns()
        time.sleep(plan.window_seconds)
        return start, time.monotonic_ns()

    def work_in(window: tuple[int, int]) -> float:
        start, end = ((ns - truth["start_monotonic_ns"]) / truth["slice_ns"] for ns in window)
        return statistics.fmean(truth["slices"][index] for index in range(math.ceil(start), math.floor(end)))

    program = NEWEST.scenario("throughput", slice_ms=5)
    with PerfMapWorkspace() as workspace:
        target = PERF.start_target(workspace, program)
        turns = _interleave(workspace, target.pid, plan, window)
        # The program reports only whole slices.
        time.sleep(QUIET_SECONDS)
        truth = program.finish(target)
    return _slowdowns(turns, work_in)


def kestrel_slowdowns(plan: Plan, path: str = "/quote/1") -> Slowdowns:
    def requests_per_second() -> float:
        start, before = time.monotonic(), load.requests()
        time.sleep(plan.window_seconds)
        return (load.requests() - before) / (time.monotonic() - start)

    with PerfMapWorkspace() as workspace:
        service = PERF.start_target(workspace, NEWEST.service())
        load = Load(workspace, service, at_most_seconds=plan.seconds + 120, path=path)
        while load.requests() < 100 * CONNECTIONS:
            time.sleep(QUIET_SECONDS)
        turns = _interleave(workspace, service.pid, plan, requests_per_second)
        load.stop()
    return _slowdowns(turns, float)


def _interleave(workspace: Workspace, pid: int, plan: Plan, observe: Callable[[], Window]) -> list[Turn[Window]]:
    time.sleep(plan.warm_up_seconds)
    deadline = time.monotonic() + plan.seconds
    shuffler = random.Random(1)
    turns: list[Turn[Window]] = []
    before = observe()
    # An interval needs two rounds.
    while time.monotonic() < deadline or len(turns) < 2 * len(plan.order):
        for profiler in shuffler.sample(plan.order, len(plan.order)):
            attachment = profiler.attach(workspace, pid) if profiler else None
            time.sleep(max((profiler or CLRSCOPE).settling_seconds, plan.settling_seconds))
            during = observe()
            if attachment:
                attachment.stop().unlink()
            time.sleep(max(QUIET_SECONDS, plan.settling_seconds))
            after = observe()
            turns.append(Turn(profiler, before, during, after))
            before = after
    return turns


def _slowdowns(turns: list[Turn[Window]], speed: Callable[[Window], float]) -> Slowdowns:
    slowdowns: Slowdowns = defaultdict(list)
    for turn in turns:
        slowdowns[turn.profiler].append(1 - speed(turn.during) / ((speed(turn.before) + speed(turn.after)) / 2))
    return slowdowns


def slowdown_row(profiler: Profiler | None, slowdowns: Slowdowns) -> list[str]:
    values = slowdowns[profiler]
    return [profiler.name if profiler else "none (the noise floor)", str(Estimate.of(values)), str(len(values))]


def verdicts(slowdown: Estimate, limits: dict[str, Estimate]) -> str:
    texts = []
    for text, limit in limits.items():
        is_close = abs(slowdown.mean - limit.mean) < math.hypot(slowdown.margin, limit.margin)
        texts.append(judged(text, slowdown.mean <= limit.mean) + (", within the noise" if is_close else ""))
    return "; ".join(texts)

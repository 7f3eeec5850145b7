"""What `record --every 10s` costs: the processor time that it takes, by where, and the work that a program loses."""

import math
import statistics
import time
from dataclasses import dataclass

from benchmarks.slowdown import verdicts
from benchmarks.support.estimate import Estimate
from benchmarks.support.load import Load
from benchmarks.support.table import NOT_APPLICABLE, Table, judged
from testbed import procfs
from testbed.periods import Periods
from testbed.programs import NEWEST, Measurements
from testbed.pyroscope import DIRECT, Pyroscope
from testbed.waiting import wait_until
from testbed.workspace import Workspace

LIMIT = 0.01
# It holds a whole number of the 200 ms between the agent's writes.
WINDOW_SECONDS = 0.4
# The tool reads symbol files after the agent's first write, which a long recording does only once.
START_UP_SECONDS = 0.3
Window = tuple[int, int]


@dataclass(frozen=True)
class Times:
    """Nanoseconds."""

    real: int
    program: int
    agent: int
    tool: int

    @staticmethod
    def of(pid: int, tool: int) -> "Times":
        agent = procfs.agent_cpu_ns(pid)
        return Times(time.monotonic_ns(), _cpu_ns(pid) - agent, agent, _cpu_ns(tool))

    def __sub__(self, other: "Times") -> "Times":
        return Times(
            self.real - other.real, self.program - other.program, self.agent - other.agent, self.tool - other.tool
        )


def run(quick: bool) -> list[Table]:
    period, warm_up, handler_turns, work_turns = (0.3, 0.2, 2, 2) if quick else (10, 12, 20, 160)
    handlers = _handlers(handler_turns)
    rows = []
    with Workspace() as workspace:
        target = NEWEST.scenario("throughput", busy=1).start(workspace)
        rows.append(_row("`throughput`, 1 busy thread and 200 idle", _measure(workspace, target.pid, period), handlers))
    with Workspace() as workspace, Pyroscope() as server:
        workspace.environment |= DIRECT
        service = NEWEST.service().start(workspace)
        load = Load(workspace, service, warm_up + 6 * period + 60)
        time.sleep(warm_up)
        rows.append(_row("Kestrel under load", _measure(workspace, service.pid, period, 2), handlers))
        pushed = _measure(workspace, service.pid, period, 2, "--push", server.url)
        rows.append(_row("the same, with `--push`", pushed, handlers))
        load.stop()
        rows.append(_row("Kestrel, idle; of one processor", _measure(workspace, service.pid, period), None))
    header = ["program", "handlers", "the agent's threads", "the tool", "in all", "a period's file"]
    lost = _lost_work(work_turns)
    return [
        Table(
            f"Processor time with `--every {period:g}s`, as a share of the program's; the target is ≤ 1%:", header, rows
        ),
        Table(
            "Work lost by `throughput`, with 2 busy threads and 200 idle ones, between the ends of periods:",
            ["slowdown", "windows", "target"],
            [[str(lost), str(work_turns), verdicts(lost, {"≤ 1%": Estimate(LIMIT, 0)})]],
        ),
    ]


def _row(name: str, measured: tuple[Times, float], handlers: Estimate | None) -> list[str]:
    times, file_bytes = measured
    whole = times.program if handlers else times.real
    agent, tool = times.agent / whole, times.tool / whole
    total = agent + tool + (handlers.mean if handlers else 0)
    shares = [str(handlers or NOT_APPLICABLE), f"{agent:.2%}", f"{tool:.2%}", judged(f"{total:.2%}", total <= LIMIT)]
    return [name, *shares, f"{file_bytes / 1024:.1f} KB"]


def _measure(workspace: Workspace, pid: int, period: float, count: int = 1, *options: str) -> tuple[Times, float]:
    """Over whole periods. The first, in which all code is new to the agent, is left out."""
    periods = Periods.start(workspace, f"{period}s", "-p", pid, *options).wait_for_more()
    before = Times.of(pid, periods.process.pid)
    time.sleep(period * (count - 0.5))
    periods.wait_for_more()
    times = Times.of(pid, periods.process.pid) - before
    return times, statistics.fmean(file.stat().st_size for file in periods.stop().files[1 : 1 + count])


def _handlers(turns: int) -> Estimate:
    """With the kernel's part in each signal, which no clock of the agent's could see."""
    program = NEWEST.symptom("Interruptions")
    with Workspace() as workspace:
        target = program.start(workspace)
        windows = _take_turns(workspace, target.pid, turns)
        truth = program.finish(target)["result"]
    taken = [_mean_in(truth, "taken_ns", window) / truth["slice_ns"] for window in windows]
    return Estimate.of([taken[at] - (taken[at - 1] + taken[at + 1]) / 2 for at in range(1, len(taken), 2)])


def _lost_work(turns: int) -> Estimate:
    program = NEWEST.scenario("throughput", slice_ms=5)
    with Workspace() as workspace:
        target = program.start(workspace)
        windows = _take_turns(workspace, target.pid, turns)
        truth = program.finish(target)
    work = [_mean_in(truth, "slices", window) for window in windows]
    return Estimate.of([1 - 2 * work[at] / (work[at - 1] + work[at + 1]) for at in range(1, len(work), 2)])


def _take_turns(workspace: Workspace, pid: int, turns: int) -> list[Window]:
    """Every second window is a recorded one."""

    def window(settling_seconds: float = 0.05) -> Window:
        time.sleep(settling_seconds)
        start = time.monotonic_ns()
        time.sleep(WINDOW_SECONDS)
        return start, time.monotonic_ns()

    window()
    windows = [window()]
    for _ in range(turns):
        periods = Periods.start(workspace, "10s", "-p", pid)
        wait_until(lambda: procfs.timers(pid), "the recording to start")
        windows.append(window(START_UP_SECONDS))
        periods.stop()
        windows.append(window())
    # The program reports only whole slices.
    time.sleep(0.1)
    return windows


def _mean_in(truth: Measurements, key: str, window: Window) -> float:
    start, end = ((ns - truth["start_monotonic_ns"]) / truth["slice_ns"] for ns in window)
    return statistics.fmean(truth[key][math.ceil(start) : math.floor(end)])


def _cpu_ns(pid: int) -> int:
    """By the process's own CPU clock, which is exact."""
    return time.clock_gettime_ns(~pid << 3 | 2)

"""One soak, from the warm-up to its figures."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.support.table import Table
from soak import plan
from soak.fault import Fault
from soak.service import Service
from soak.tools import run_round
from soak.vitals import GAUGES, Vitals, overgrown, read_vitals
from testbed import procfs

# Of its time, a round then records for most on average. The rest is for attaching, ending and checking.
LONGEST_SHARE = 1.6
SHORTEST_ROUND_SECONDS = 0.2
LONGEST_ROUND_SECONDS = 10


@dataclass
class Figures:
    # After the warm-up, half way and at the end.
    vitals: list[Vitals] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def check_growth(self) -> None:
        if not self.vitals[0]["agent_heap"]:
            raise Fault("growth: the ledger has not seen the agent's memory")
        if grown := overgrown(self.vitals[0], self.vitals[-1], self.counts["rewrites"]):
            raise Fault(f"growth: {'; '.join(gauge.name for gauge in grown)}")

    def table(self, caption: str) -> Table:
        first, last = self.vitals[0], self.vitals[-1]
        rows = [
            [
                gauge.name,
                *(gauge.text(vitals[gauge.key]) for vitals in self.vitals),
                gauge.text(last[gauge.key] - first[gauge.key], "+"),
                gauge.text(gauge.allowance(self.counts["rewrites"])),
            ]
            for gauge in GAUGES
        ]
        return Table(
            caption, ["with no tool attached", "after the warm-up", "half way", "at the end", "growth", "allowed"], rows
        )


def soak(
    service: Service,
    clrscope: Path,
    commands: Sequence[tuple[str, ...]],
    count: int,
    seconds: float,
    seed: int,
    tell: Callable[[str], None] = lambda _: None,
) -> Figures:
    """Raises a Fault for anything but growth."""
    figures = Figures()
    rounds = plan.rounds(commands, count, seed)
    open_files: list[Counter[str]] = []

    def measure() -> None:
        service.wait_until_left_alone()
        figures.vitals.append(read_vitals(service))
        open_files.append(Counter(procfs.open_files(service.process.pid)))
        if opened := open_files[-1] - open_files[0]:
            tell(f"opened since the warm-up: {', '.join(opened.elements())}")

    # Reading the vitals has a first use too.
    read_vitals(service)
    for attaches in plan.warm_up(commands):
        tell(f"warm-up: {attaches[0]}")
        run_round(service, clrscope, attaches, 0)
    measure()

    end = time.monotonic() + seconds
    for number, attaches in enumerate(rounds):
        if number == len(rounds) // 2:
            measure()
        tell(f"round {number + 1} of {len(rounds)}: {' | '.join(map(str, attaches))}")
        started = time.monotonic()
        allotted = (end - started) / (len(rounds) - number)
        longest = min(max(allotted * LONGEST_SHARE, SHORTEST_ROUND_SECONDS), LONGEST_ROUND_SECONDS)
        served = run_round(service, clrscope, attaches, longest)
        figures.counts.update(attach.verb for attach in attaches)
        figures.counts.update(
            killed=sum(attach.ending in (plan.Ending.KILL, plan.Ending.KILL_EARLY) for attach in attaches),
            at_once=len(attaches) if len(attaches) > 1 else 0,
            refused=len(attaches) - len(served),
            rewrites=sum(tool.plan.verb != "record" or "--async" in tool.plan.command for tool in served),
        )
        # Otherwise the next round starts at once, while the agent may still be tidying up.
        if number % 4 == 3 or number == len(rounds) - 1:
            service.wait_until_left_alone()
            time.sleep(max(started + allotted - time.monotonic(), 0))
    measure()
    return figures

"""What a watch costs for a call that it drops and on a server, and whether its values are right amid collections."""

import json
import signal
import time
from statistics import fmean

from benchmarks.support.estimate import Estimate
from benchmarks.support.load import Twins
from benchmarks.support.table import Table, judged
from testbed.process import Argument
from testbed.programs import MONO, NEWEST, Program
from testbed.watching import attach_watcher, wrong_moving_calls
from testbed.workspace import Workspace


def run(quick: bool) -> list[Table]:
    return [_dropped_call(2 if quick else 5), _moving(5_000 if quick else 1_050_000), _server(quick)]


def _dropped_call(rounds: int) -> Table:
    # The label, the program, the filter, and whether the target applies.
    ways: list[tuple[str, str, tuple[Argument, ...], bool]] = [
        ("`--slower-than`", "CallingWithValues", ("--slower-than", "1s"), True),
        ("`--threw`", "CallingWithValues", ("--threw",), True),
        ("the rate cap", "CallingWithValues", (), True),
        ("`--threw`, with large values", "CallingWithLargeValues", ("--threw",), False),
    ]
    with Workspace() as workspace:

        def added_ns(program: Program, options: tuple[Argument, ...]) -> float:
            watcher: tuple[Argument, ...] = (workspace.tool, "watch", "*.Charge", "-o", "calls.txt", *options, "--")
            watched, alone = (json.loads(workspace.output_of(*by, *program.command))["result"] for by in (watcher, ()))
            return float(watched - alone)

        rows = []
        for label, name, options, has_target in ways:
            programs = (NEWEST.traced(name), MONO.traced(name))
            means = [fmean(added_ns(program, options) for _ in range(rounds)) for program in programs]
            rows.append([label, *(judged(f"{ns:,.0f}", ns <= 200, has_target) for ns in means)])
    caption = f"Nanoseconds added to a call that is dropped; target ≤ 200; the mean of {rounds} turns:"
    return Table(caption, ["dropped by", "CoreCLR", "Mono"], rows)


def _moving(calls: int) -> Table:
    rows = []
    for label, program in (("CoreCLR", NEWEST.traced("Moving")), ("Mono", MONO.traced("Moving"))):
        with Workspace() as workspace:
            path = workspace.folder / "calls.json"
            options: tuple[Argument, ...] = (
                "--json",
                "-o",
                path,
                "--rate",
                1_000_000,
                "--depth",
                3,
                "--",
                *program.command,
            )
            watcher = workspace.clrscope("watch", "*.Moving.Check", *options, variables={"CALLS": str(calls)})
            while watcher.running:
                time.sleep(0.5)
            collections = program.measurements(watcher.succeed())["result"]["collections"]
            with path.open() as lines:
                verdicts = [len(wrong_moving_calls([json.loads(line)])) for line in lines]
        is_met = sum(verdicts) == 0 and len(verdicts) >= 10**6
        rows.append([label, f"{len(verdicts):,}", f"{collections:,}", judged(str(sum(verdicts)), is_met)])
    header = ["runtime", "calls checked", "collections", "with a wrong value; target 0 in a million"]
    return Table("`Moving`:", header, rows)


def _server(quick: bool) -> Table:
    rounds, warm_up, window = (2, 1, 1) if quick else (5, 15, 3)
    with Workspace() as workspace:
        twins = Twins(workspace, warm_up + rounds * 4 * window + 120)
        time.sleep(warm_up)
        before = [twins.speed(window) for _ in range(rounds)]
        during, after = [], []
        for _ in range(rounds):
            watcher = attach_watcher(workspace, twins.pid, "Service.Pricing.QuoteFor")
            during.append(twins.speed(window))
            watcher.signal(signal.SIGINT)
            if "item = 1" not in watcher.succeed().stdout:
                raise ChildProcessError(f"showed no argument: {watcher!r}")
            after.append(twins.speed(window))
        twins.stop()
    cells = [f"{speed.mean:.2f} ± {speed.margin:.2f}" for speed in map(Estimate.of, (before, during, after))]
    caption = f"Kestrel's requests, against an unwatched twin's, around {rounds} watches of its handler for {window} s:"
    return Table(caption, ["before", "during", "after"], [cells])

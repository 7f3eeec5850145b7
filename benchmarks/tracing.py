"""What a trace costs: for one call, on the C# compiler, on a server, and in memory."""

import json
import time
from statistics import fmean

from benchmarks.footprint import Memory
from benchmarks.support.estimate import Estimate
from benchmarks.support.load import Twins
from benchmarks.support.table import Table, judged
from testbed import layout
from testbed.compiler import compile_command
from testbed.process import Argument
from testbed.programs import NEWEST
from testbed.tracing import run_again, start_gated, start_tracer
from testbed.workspace import Workspace

EMPTY = ("--include", "Traced.Calling.Empty")
HOOKS = ("run", "--profiler", layout.BUILD / "benchmarks/libhook_timer.so", "--")


def run(quick: bool) -> list[Table]:
    return [_one_call(2 if quick else 5), _compiler(*((2, 5) if quick else (4, 600))), _server(quick), _memory(quick)]


def _ratio(estimate: Estimate) -> str:
    return f"{estimate.mean:.2f} ± {estimate.margin:.2f}"


def _one_call(rounds: int) -> Table:
    with Workspace() as workspace:
        tool = workspace.tool

        def call_ns(*launcher: Argument, name: str = "Calling") -> float:
            return float(json.loads(workspace.output_of(*launcher, *NEWEST.traced(name).command))["result"])

        def clocks_ns(at_once: int) -> float:
            readers = [workspace.start(layout.BUILD / "benchmarks/clock_reads") for _ in range(at_once)]
            return fmean(float(reader.succeed().stdout) for reader in readers)

        # The label, the target, the threads, and what the program is launched with.
        ways: list[tuple[str, float | None, int, tuple[Argument, ...]]] = [
            ("timed", 1.4, 1, (tool, "trace", *EMPTY, "--")),
            ("timed, on two threads at once", 1.4, 2, (tool, "trace", *EMPTY, "--")),
            ("`--count-only`", 0.6, 1, (tool, "trace", "--count-only", *EMPTY, "--")),
            ("hooks, timed", None, 1, (tool, *HOOKS)),
            ("hooks with the call's details, timed", None, 1, ("env", "HOOKS_WITH_INFO=1", tool, *HOOKS)),
        ]
        rows = []
        for label, target, threads, launcher in ways:
            name = "Calling" if threads == 1 else "CallingTogether"
            turns = [(call_ns(*launcher, name=name) - call_ns(name=name), clocks_ns(threads)) for _ in range(rounds)]
            ratio = Estimate.of([added / clocks for added, clocks in turns])
            verdict = judged(_ratio(ratio), ratio.mean <= (target or 0), target is not None)
            figures = (f"{fmean(column):.1f}" for column in zip(*turns))
            rows.append([label, *figures, verdict, f"≤ {target}" if target else ""])
    header = ["call", "ns added", "two clock reads, ns", "ratio", "target"]
    return Table(f"A call of an almost empty method; the mean of {rounds} turns:", header, rows)


def _compiler(rounds: int, classes: int) -> Table:
    with Workspace() as workspace:
        command = compile_command(workspace.folder, classes)
        outputs = set()

        def seconds(*launcher: Argument) -> float:
            start = time.monotonic()
            workspace.output_of(*launcher, *command)
            outputs.add((workspace.folder / "Generated.dll").read_bytes())
            return time.monotonic() - start

        trace = workspace.folder / "compiler.clrscope"
        tracer = (workspace.tool, "trace", "-o", trace, "--include", "Microsoft.CodeAnalysis.*", "--")
        turns = [(seconds(), seconds(*tracer)) for _ in range(rounds)]
        facts = json.loads(workspace.output_of(workspace.tool, "info", "--json", trace))["processes"][0]["trace"]
        megabytes = trace.stat().st_size / 2**20

    ratio = Estimate.of([traced / alone for alone, traced in turns])
    row = [
        *(f"{fmean(column):.1f} s" for column in zip(*turns)),
        judged(_ratio(ratio), ratio.mean <= 2),
        judged("the same" if len(outputs) == 1 else "different", len(outputs) == 1),
        f"{facts['traced']:,}",
        f"{facts['calls']:,}",
        f"{megabytes:.0f} MB",
    ]
    header = ["alone", "traced", "ratio; target ≤ 2", "output", "methods", "calls", "file"]
    caption = f"The C# compiler on {classes} classes, with `Microsoft.CodeAnalysis.*`; the mean of {rounds} turns:"
    return Table(caption, header, [row])


def _server(quick: bool) -> Table:
    rounds, warm_up, window = (2, 1, 1) if quick else (4, 15, 5)
    with Workspace() as workspace:
        twins = Twins(workspace, warm_up + rounds * 4 * window + 120)
        time.sleep(warm_up)
        before = [twins.speed(window) for _ in range(rounds)]
        during, after = [], []
        for _ in range(rounds):
            options = ("--include", "Service.*", "--include", "Microsoft.AspNetCore.*", "-d", window)
            tracer = start_tracer(workspace, "-p", twins.pid, *options)
            during.append(twins.speed(window))
            tracer.finish()
            after.append(twins.speed(window))
        twins.stop()
    cells = [_ratio(Estimate.of(speeds)) for speeds in (before, during, after)]
    caption = f"Kestrel's requests, against an untraced twin's, around {rounds} traces of {window} s:"
    return Table(caption, ["before", "during", "after"], [cells])


def _memory(quick: bool) -> Table:
    with Workspace() as workspace:
        target = start_gated(workspace, NEWEST.traced("Calling"))
        run_again(target, "untraced")
        before = Memory.of(target.pid)
        tracer = start_tracer(workspace, "-p", target.pid, *EMPTY)
        rows = []
        for runs in (1, 1 if quick else 10):
            for _ in range(runs):
                run_again(target, "traced")
            added = Memory.of(target.pid) - before
            time.sleep(1)
            rows.append([f"{sum(tracer.recording.calls().values()):,}", str(added)])
        tracer.stop()
    return Table("MB added to a program with one call path, anonymous / all resident:", ["calls", "added"], rows)

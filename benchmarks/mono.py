"""Sampling and tracing on Mono, beside its log profiler."""

import json
import re
import time
from collections.abc import Callable
from statistics import fmean
from typing import Any

from benchmarks.support.estimate import Estimate
from benchmarks.support.profilers import DEFAULT_HZ
from benchmarks.support.table import NOT_APPLICABLE, Table, judged
from testbed.process import Argument
from testbed.programs import MONO
from testbed.recording import attach
from testbed.tracing import run_again, start_gated
from testbed.workspace import Workspace

SAMPLING_LOG = f"--profile=log:nodefaults,sample={DEFAULT_HZ},maxframes=100,output=log.mlpd"
CALLS_LOG = "--profile=log:nodefaults,calls,callspec=M:Traced.Calling:Empty,output=/dev/null"


def run(quick: bool) -> list[Table]:
    return [_accuracy(1.5 if quick else 15), _slowdown(2 if quick else 40), _one_call(2 if quick else 8), _mcs(quick)]


def _result(workspace: Workspace, *command: Argument) -> Any:
    if SAMPLING_LOG not in command:
        return json.loads(workspace.output_of(*command))["result"]
    # The log profiler will not replace a file, and its samples can crash Mono at exit.
    (workspace.folder / "log.mlpd").unlink(missing_ok=True)
    process = workspace.start(*command)
    process.wait()
    return json.loads(process.wait_for_line("{"))["result"]


def _accuracy(seconds: float) -> Table:
    with Workspace() as workspace:
        workspace.environment["SECONDS"] = str(seconds)
        target = start_gated(workspace, MONO.traced("Phases", dormant=""))
        recorder = attach(workspace, target.pid)
        truth = run_again(target, "now")
        stacks = recorder.stop().stacks()
        true = {f"Traced.Phases.{phase}(": ns for phase, ns in truth["phases"].items()}
        in_phases = stacks.through(*true)
        points = 100 * max(abs(in_phases.share_through(phase) - ns / sum(true.values())) for phase, ns in true.items())
        error = stacks.total / (truth["user_ns"] + truth["kernel_ns"]) - 1

        truth = _result(workspace, *MONO.traced("Phases", SAMPLING_LOG).command)
        report = workspace.output_of("mprof-report", "--reports=sample", "log.mlpd")
        hits = sum(map(int, re.findall(r"(?:Unm|M)anaged hits: +(\d+)", report)))
        log_error = hits / DEFAULT_HZ * 10**9 / (truth["user_ns"] + truth["kernel_ns"]) - 1
    rows = [
        ["target", "≤ 1.5", "within 3%"],
        ["clrscope", judged(f"{points:.2f}", points <= 1.5), judged(f"{error:+.1%}", abs(error) <= 0.03)],
        ["log profiler", NOT_APPLICABLE, f"{log_error:+.0%}"],
    ]
    header = ["profiler", "worst share error, points", "total CPU error"]
    return Table(f"`Phases` for {seconds:g} s each, at {DEFAULT_HZ} Hz:", header, rows)


def _slowdown(rounds: int) -> Table:
    with Workspace() as workspace:
        workspace.environment["SECONDS"] = "0.3"
        target = start_gated(workspace, MONO.traced("Throughput", dormant=""))

        def recorded() -> float:
            recorder = attach(workspace, target.pid)
            speed = unprofiled()
            recorder.stop()
            return speed

        def unprofiled() -> float:
            return float(run_again(target, "now"))

        def logged() -> float:
            return float(_result(workspace, *MONO.traced("Throughput", SAMPLING_LOG).command))

        def loss(way: Callable[[], float]) -> float:
            before, during, after = unprofiled(), way(), unprofiled()
            return 1 - during / fmean([before, after])

        none, ours = map(Estimate.of, zip(*((loss(unprofiled), loss(recorded)) for _ in range(rounds))))
        logs = Estimate.of([loss(logged) for _ in range(rounds // 8 + 2)])
    rows = [["none", str(none)], ["clrscope", judged(str(ours), ours.mean <= 0.05)], ["log profiler", str(logs)]]
    caption = f"`Throughput`, with 2 busy threads 60 frames deep and 200 idle ones, at {DEFAULT_HZ} Hz:"
    return Table(caption, ["profiler", "slowdown; target ≤ 5%"], rows)


def _one_call(rounds: int) -> Table:
    with Workspace() as workspace:
        plain = MONO.traced("Calling").command
        traced: tuple[Argument, ...] = (
            workspace.tool,
            "trace",
            "-o",
            "trace.clrscope",
            "--include",
            "Traced.Calling.Empty",
            "--",
            *plain,
        )
        turns = []
        for _ in range(rounds):
            alone = _result(workspace, *plain)
            logged = _result(workspace, *MONO.traced("Calling", CALLS_LOG).command)
            turns.append((_result(workspace, *traced) - alone, logged - alone))
    ratio = Estimate.of([ours / logs for ours, logs in turns])
    row = [*(f"{fmean(column):.1f}" for column in zip(*turns))]
    row.append(judged(f"{ratio.mean:.3f} ± {ratio.margin:.3f}", ratio.mean <= 1 / 8))
    header = ["clrscope, ns added", "log profiler, ns added", "ratio; target ≤ 0.125"]
    return Table(f"A traced call of an almost empty method; the mean of {rounds} turns:", header, [row])


def _mcs(quick: bool) -> Table:
    classes, rounds = (100, 2) if quick else (5000, 3)
    with Workspace() as workspace:
        ledger = "public class Ledger{0} {{ public int Find(int[] all) => System.Array.IndexOf(all, {0}); }}\n"
        (workspace.folder / "Ledger.cs").write_text("".join(ledger.format(number) for number in range(classes)))

        def seconds(*launcher: Argument) -> float:
            start = time.monotonic()
            workspace.output_of(*launcher, "mcs", "-target:library", "Ledger.cs")
            return time.monotonic() - start

        launchers: list[tuple[Argument, ...]] = [
            (),
            *((workspace.tool, verb, "-o", "mcs.clrscope", "--") for verb in ("record", "trace")),
        ]
        turns = [[seconds(*launcher) for launcher in launchers] for _ in range(rounds)]
    row = [f"{fmean(column):.2f} s" for column in zip(*turns)]
    return Table(f"`mcs` on {classes:,} classes; the mean of {rounds} turns:", ["alone", "recorded", "traced"], [row])

"""Compares each profiler's view of `phases` with the program's own CPU clocks."""

import pwd
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from benchmarks.support import perf_data, speedscope
from benchmarks.support.perf_maps import PerfMapWorkspace
from benchmarks.support.profilers import DEFAULT_HZ, Clrscope, DotnetTrace, Perf, Profiler
from benchmarks.support.table import NOT_APPLICABLE, Table, judged
from testbed import layout
from testbed.programs import NEWEST, Measurements, Program, Runtime
from testbed.recording import Recording
from testbed.stacks import Stack, Stacks
from testbed.workspace import Workspace

USER_PHASES = ("Scenarios.Phases.Arithmetic(", "Scenarios.Phases.TinyCalls(")


@dataclass(frozen=True)
class Seen:
    time: Stacks
    kernel_ns: int | None
    user_phase_samples: float
    truth: Measurements


def run(quick: bool) -> list[Table]:
    seconds = 1.5 if quick else 20
    rows = [["target", "≤ 1; plain user ≤ 1.5", "within 3%", "", "0 ms", "≥ 90%, with perf events"]]
    with PerfMapWorkspace() as workspace:
        rows.append(_row("clrscope, root", _clrscope(workspace, NEWEST, seconds), points_allowed=1))
        rows.append(_row("clrscope, plain user", _clrscope_as_nobody(seconds), points_allowed=1.5))
        timer = _clrscope(workspace, NEWEST, seconds, "--clock", "timer")
        rows.append(_row("clrscope `--clock timer`, root", timer, points_allowed=1, has_full_rate=False))
        rows.append(_row("dotnet-trace", _dotnet_trace(workspace, seconds)))
        rows.append(_row("perf, root", _perf(workspace, seconds)))
    header = ["profiler", "worst share error, points", "total CPU error", "kernel share: seen / true", "sleepers got"]
    return [Table(f"`phases` for {seconds:g} s each, at {DEFAULT_HZ} Hz:", [*header, "user-code rate reached"], rows)]


def _record(workspace: Workspace, profiler: Profiler, program: Program) -> tuple[Path, Measurements]:
    target = program.start(workspace)
    attachment = profiler.attach(workspace, target.pid)
    target.send("go\n")
    program.measurements(target)
    return attachment.stop(), program.finish(target)


def _phases(runtime: Runtime, seconds: float) -> Program:
    return runtime.scenario("phases", seconds=seconds, gated=1)


def _clrscope(workspace: Workspace, runtime: Runtime, seconds: float, *options: str) -> Seen:
    file, truth = _record(workspace, Clrscope(*options), _phases(runtime, seconds))
    recording = Recording(workspace, file)
    samples = recording.stacks(by="samples").through(*USER_PHASES).total
    return Seen(recording.stacks(), recording.stacks(by="kernel").total, samples, truth)


def _clrscope_as_nobody(seconds: float) -> Seen:
    # The checkout may be in a folder that only its owner can enter.
    with Workspace() as public:
        public.folder.chmod(0o755)
        for file in (layout.TOOL, layout.AGENT):
            copy = public.folder / file.relative_to(layout.BUILD)
            copy.parent.mkdir(parents=True)
            shutil.copy(file, copy)
        with Workspace(public.folder / layout.TOOL.relative_to(layout.BUILD), pwd.getpwnam("nobody")) as workspace:
            return _clrscope(workspace, NEWEST.copy_to(public.folder), seconds)


def _dotnet_trace(workspace: Workspace, seconds: float) -> Seen:
    profiler = DotnetTrace()
    file, truth = _record(workspace, profiler, _phases(NEWEST, seconds))
    time = speedscope.read_stacks(profiler.to_speedscope(workspace, file))
    # It samples every thread at once, so its samples are spread evenly over the threads' time.
    return Seen(time, None, profiler.summarise(workspace, file).count * time.share_through(*USER_PHASES), truth)


def _perf(workspace: PerfMapWorkspace, seconds: float) -> Seen:
    file, truth = _record(workspace, Perf(), _phases(NEWEST, seconds).under(*workspace.with_perf_map))
    time: Counter[Stack] = Counter()
    counts: Counter[Stack] = Counter()
    kernel_ns = 0
    for sample in perf_data.read_samples(workspace, file):
        # The map spells a method "void [Scenarios] Scenarios.Phases::Memcpy(int64)[QuickJitted]".
        stack = tuple(frame.symbol.rpartition("[Scenarios] ")[2].replace("::", ".") for frame in sample.frames)
        time[stack] += sample.cpu_ns
        counts[stack] += 1
        kernel_ns += sample.cpu_ns if sample.frames[-1].in_kernel else 0
    return Seen(Stacks(dict(time)), kernel_ns, Stacks(dict(counts)).through(*USER_PHASES).total, truth)


def _row(name: str, seen: Seen, points_allowed: float = 0, has_full_rate: bool = True) -> list[str]:
    true = {f"Scenarios.Phases.{phase}(": ns for phase, ns in seen.truth["phases"].items()}
    in_phases = seen.time.through(*true)
    points = 100 * max(abs(in_phases.share_through(phase) - ns / sum(true.values())) for phase, ns in true.items())
    true_total = seen.truth["user_ns"] + seen.truth["kernel_ns"]
    total_error = seen.time.total / true_total - 1
    kernel = NOT_APPLICABLE if seen.kernel_ns is None else f"{seen.kernel_ns / seen.time.total:.1%}"
    sleepers_ns = seen.time.through("Scenarios.Worker.SleepForEver(").total
    hz = seen.user_phase_samples / sum(true[phase] for phase in USER_PHASES) * 10**9
    has_targets = points_allowed > 0
    return [
        name,
        judged(f"{points:.2f}", points <= points_allowed, has_targets),
        judged(f"{total_error:+.1%}", abs(total_error) <= 0.03, has_targets),
        f"{kernel} / {seen.truth['kernel_ns'] / true_total:.1%}",
        judged(f"{sleepers_ns / 10**6:,.0f} ms", sleepers_ns == 0, has_targets),
        judged(f"{hz:,.0f} Hz, {hz / DEFAULT_HZ:.0%}", hz >= 0.9 * DEFAULT_HZ, has_targets and has_full_rate),
    ]

"""The time to the first sample, the memory added to the target, and the bytes on disk for each sample."""

import re
import statistics
import time
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from benchmarks.support.load import Load
from benchmarks.support.perf_maps import PerfMapWorkspace
from benchmarks.support.profilers import Clrscope, DotnetTrace, Perf, Profiler
from benchmarks.support.table import Table, judged
from testbed.process import Process
from testbed.programs import NEWEST, Program

CLRSCOPE = Clrscope()
PROFILERS = (CLRSCOPE, DotnetTrace(), Perf())
STEADY = NEWEST.scenario("steady")
MB = 10**6
# By default the GC's budget follows the processor's cache, and its swings would hide what a profiler adds.
STEADY_HEAP = ("env", "DOTNET_gcServer=0", "DOTNET_GCgen0size=400000")


@dataclass(frozen=True)
class Memory:
    anonymous: int
    resident: int

    @staticmethod
    def of(pid: int) -> "Memory":
        fields = dict(re.findall(r"(\w+):\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text()))
        return Memory(int(fields["RssAnon"]) * 1024, int(fields["VmRSS"]) * 1024)

    def __sub__(self, other: "Memory") -> "Memory":
        return Memory(self.anonymous - other.anonymous, self.resident - other.resident)

    def __str__(self) -> str:
        return f"{self.anonymous / MB:+.1f} / {self.resident / MB:+.1f}"


def run(quick: bool) -> list[Table]:
    return [_first_sample(1 if quick else 5), _memory(*((0.5, 1) if quick else (10, 40))), _disk(0.4 if quick else 8)]


def _first_sample(processes: int) -> Table:
    rows = [["target", "≤ 100 ms", "≤ 100 ms"]]
    for profiler in PROFILERS:
        rows.append([profiler.name])
        for delays in zip(*(_two_delays_ms(profiler) for _ in range(processes))):
            figure = f"{statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms"
            rows[-1].append(judged(figure, max(delays) <= 100, profiler is CLRSCOPE))
    caption = f"From starting the command to the first sample, on `steady`; the median of {processes}:"
    return Table(caption, ["profiler", "first attach", "repeat attach"], rows)


def _two_delays_ms(profiler: Profiler) -> list[float]:
    delays = []
    with PerfMapWorkspace() as workspace:
        target = profiler.start_target(workspace, STEADY)
        for _ in range(2):
            started_ns = time.time_ns()
            attachment = profiler.attach(workspace, target.pid)
            time.sleep(0.1)
            delays.append((profiler.summarise(workspace, attachment.stop()).first_unix_ns - started_ns) / 10**6)
    return delays


def _memory(early_seconds: float, late_seconds: float) -> Table:
    rows = [["target", "", "≤ 32", "≤ 32", "≤ 2"]]
    for name, program, is_service in (("`steady`", STEADY, False), ("Kestrel", NEWEST.service(), True)):
        readings = _added_memory(program.under(*STEADY_HEAP), is_service, early_seconds, late_seconds)
        for profiler, early, late in zip(PROFILERS, *readings):
            cells = ((early, 32 * MB), (late, 32 * MB), (late - early, 2 * MB))
            figures = (
                judged(str(added), max(added.anonymous, added.resident) <= limit, profiler is CLRSCOPE)
                for added, limit in cells
            )
            rows.append([profiler.name, name, *figures])
    header = ["profiler", "program", f"after {early_seconds:g} s", f"after {late_seconds:g} s", "growth"]
    return Table("MB added to the target, anonymous / all resident:", header, rows)


def _added_memory(program: Program, is_service: bool, *moments: float) -> list[list[Memory]]:
    """For each moment, each profiler's target less the control. They run at once, so that they age alike."""
    with PerfMapWorkspace() as workspace:
        control = program.start(workspace)
        targets = [profiler.start_target(workspace, program) for profiler in PROFILERS]
        attachments = [profiler.attach(workspace, target.pid) for profiler, target in zip(PROFILERS, targets)]
        loads = [Load(workspace, service, max(moments) + 60) for service in (control, *targets) if is_service]
        start = time.monotonic()
        readings = []
        for moment in moments:
            time.sleep(max(0, start + moment - time.monotonic()))
            of_control, *of_targets = _least_memory([control, *targets], seconds=min(moments) / 2)
            readings.append([memory - of_control for memory in of_targets])
        for load in loads:
            load.stop()
        for attachment in attachments:
            attachment.stop()
    return readings


def _least_memory(processes: list[Process], seconds: float) -> list[Memory]:
    """The JIT takes megabytes for a moment, in each process at another one."""
    looks = []
    for _ in range(10):
        looks.append([Memory.of(process.pid) for process in processes])
        time.sleep(seconds / 10)
    return [min(of_one, key=attrgetter("anonymous")) for of_one in zip(*looks)]


def _disk(seconds: float) -> Table:
    rows = [["target", "", "", "≤ 20"]]
    for profiler in (CLRSCOPE, Clrscope("--rate", 100), DotnetTrace(), Perf(), Perf(100)):
        with PerfMapWorkspace() as workspace:
            attachment = profiler.attach(workspace, profiler.start_target(workspace, STEADY).pid)
            time.sleep(seconds)
            file = attachment.stop()
            size, samples = file.stat().st_size, profiler.summarise(workspace, file).count
        each = judged(f"{size / samples:.1f}", size / samples <= 20, isinstance(profiler, Clrscope))
        rows.append([profiler.name, f"{size:,}", f"{samples:,}", each])
    return Table(f"The file after {seconds:g} s of `steady`:", ["profiler", "bytes", "samples", "bytes a sample"], rows)

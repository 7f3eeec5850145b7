"""clrscope, dotnet-trace and perf, started and stopped in one way."""

import os
import signal
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.support import nettrace, perf_data
from benchmarks.support.perf_maps import PerfMapWorkspace
from testbed import procfs, recording
from testbed.process import Argument, Process
from testbed.programs import Program
from testbed.waiting import wait_until
from testbed.workspace import Workspace

DEFAULT_HZ = 1000


@dataclass(frozen=True)
class Attachment:
    """`stop` returns the finished file."""

    stop: Callable[[], Path]


@dataclass(frozen=True)
class SampleSummary:
    count: int
    first_unix_ns: int


class Profiler(ABC):
    name: str
    # How long its start-up goes on after the first sample.
    settling_seconds = 0.15

    def start_target(self, workspace: PerfMapWorkspace, program: Program) -> Process:
        """Starts a program as this profiler needs it."""
        return program.start(workspace)

    @abstractmethod
    def attach(self, workspace: Workspace, pid: int) -> Attachment:
        """Returns once samples are being taken."""

    @abstractmethod
    def launch(self, workspace: Workspace, *command: Argument) -> Path:
        """Records a command to its end."""

    @abstractmethod
    def summarise(self, workspace: Workspace, file: Path) -> SampleSummary:
        """Reads a file of its own."""


class Clrscope(Profiler):
    def __init__(self, *options: Argument) -> None:
        self.options = options
        self.name = f"clrscope `{' '.join(map(str, options))}`" if options else "clrscope"

    def attach(self, workspace: Workspace, pid: int) -> Attachment:
        recorder = recording.attach(workspace, pid, *self.options)
        return Attachment(lambda: recorder.stop().path)

    def launch(self, workspace: Workspace, *command: Argument) -> Path:
        return recording.start_recorder(workspace, *self.options, "--", *command).finish().path

    def summarise(self, workspace: Workspace, file: Path) -> SampleSummary:
        [process] = recording.Recording(workspace, file).json("info")["processes"]
        return SampleSummary(process["samples"], process["start_unix_ns"] + process["first_sample_ns"])


def dotnet_trace_path() -> Path:
    return Path(os.environ["DOTNET_TRACE"])


class DotnetTrace(Profiler):
    name = "dotnet-trace"
    # It is a .NET program itself, and is still compiling its own code.
    settling_seconds = 0.6

    def __init__(self, *options: Argument) -> None:
        self.options = options

    def attach(self, workspace: Workspace, pid: int) -> Attachment:
        def event_pipe_threads() -> int:
            return procfs.thread_names(pid).count(".NET EventPipe")

        def sampling() -> bool:
            if not process.running:
                raise ChildProcessError(f"ended before it sampled: {process!r}")
            # A session adds one that samples and one that writes.
            return event_pipe_threads() >= without_session + 2

        def stop() -> Path:
            process.signal(signal.SIGINT)
            process.succeed()
            wait_until(lambda: event_pipe_threads() <= without_session, f"dotnet-trace's session in {pid} to end")
            return file

        without_session = event_pipe_threads()
        process, file = self._collect(workspace, "-p", pid)
        wait_until(sampling, f"dotnet-trace to sample {pid}")
        return Attachment(stop)

    def launch(self, workspace: Workspace, *command: Argument) -> Path:
        process, file = self._collect(workspace, "--", *command)
        process.succeed()
        return file

    def summarise(self, workspace: Workspace, file: Path) -> SampleSummary:
        samples = nettrace.read_samples(file)
        return SampleSummary(len(samples), min(sample.unix_ns for sample in samples))

    def to_speedscope(self, workspace: Workspace, file: Path) -> Path:
        workspace.output_of(dotnet_trace_path(), "convert", "--format", "Speedscope", file)
        return file.with_suffix(".speedscope.json")

    def _collect(self, workspace: Workspace, *target: Argument) -> tuple[Process, Path]:
        file = workspace.new_path(".nettrace")
        options = ("--profile", "dotnet-sampled-thread-time", *self.options, "-o", file)
        return workspace.start(dotnet_trace_path(), "collect", *options, *target), file


class Perf(Profiler):
    def __init__(self, hz: int = DEFAULT_HZ) -> None:
        self.hz = hz
        self.name = "perf" if hz == DEFAULT_HZ else f"perf `-F {hz}`"

    def start_target(self, workspace: PerfMapWorkspace, program: Program) -> Process:
        return program.under(*workspace.with_perf_map).start(workspace)

    def attach(self, workspace: Workspace, pid: int) -> Attachment:
        def stop() -> Path:
            process.close_input()
            process.succeed()
            return file

        # perf starts this command once its events are on, and stops when it ends.
        file = workspace.new_path(".perf")
        process = workspace.start(*self.recorder(file), "-p", pid, "--", "sh", "-c", "echo ready; exec cat")
        process.wait_for_line("ready")
        return Attachment(stop)

    def launch(self, workspace: Workspace, *command: Argument) -> Path:
        file = workspace.new_path(".perf")
        workspace.start(*self.recorder(file), "--", *command).succeed()
        return file

    def summarise(self, workspace: Workspace, file: Path) -> SampleSummary:
        samples = perf_data.read_samples(workspace, file)
        return SampleSummary(len(samples), min(sample.unix_ns for sample in samples))

    def recorder(self, file: Path) -> tuple[Argument, ...]:
        # Build ids and BPF events name nothing here, make perf slow to stop, and fill a cache in the home folder.
        lean = ("--no-buildid", "--no-buildid-cache", "--no-bpf-event")
        return ("perf", "record", "-e", "cpu-clock", "-F", self.hz, "-g", "-k", "realtime", *lean, "-o", file)

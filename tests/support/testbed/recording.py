"""Makes recordings with the tool, and reads them with it."""

import json
import signal
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from testbed.process import Argument, Process
from testbed.programs import Measurements, Program
from testbed.stacks import Stacks
from testbed.waiting import wait_until
from testbed.workspace import Variables, Workspace


@dataclass(frozen=True)
class Recording:
    workspace: Workspace
    path: Path

    def text(self, command: str, *options: Argument) -> str:
        return self.workspace.clrscope(command, self.path, *options).succeed().stdout

    def json(self, command: str, *options: Argument) -> Any:
        return json.loads(self.text(command, "--json", *options))

    def calls(self, *options: Argument) -> dict[str, int]:
        """Of each method in a trace."""
        return {method["name"]: method["calls"] for method in self.json("report", "--top", 0, *options)["methods"]}

    def stacks(self, *options: Argument, by: str = "cpu") -> Stacks:
        folded = self.workspace.new_path(".folded")
        self.text("export", "--by", by, "-o", folded, *options)
        return Stacks.parse(folded.read_text("utf-8"))


@dataclass(frozen=True)
class Recorder:
    """A `clrscope record` or `trace` that may still be running."""

    process: Process
    recording: Recording

    def wait_for_sampling(self, pid: int) -> "Recorder":
        return self._wait_for(lambda: self.recording.workspace.is_sampling(pid, self.recording.path))

    def wait_for_records(self) -> "Recorder":
        """The agent writes its first once every event flows."""
        return self._wait_for(lambda: self.recording.path.exists() and self.recording.path.stat().st_size > 0)

    def _wait_for(self, has_started: Callable[[], bool]) -> "Recorder":
        def started() -> bool:
            if not self.process.running:
                raise ChildProcessError(f"ended before it sampled: {self.process!r}")
            return has_started()

        wait_until(started, f"the recording to start: {self.recording.path}")
        return self

    def finish(self) -> Recording:
        self.process.succeed()
        return self.recording

    def stop(self) -> Recording:
        self.process.signal(signal.SIGINT)
        return self.finish()


@dataclass(frozen=True)
class Run:
    """A finished recording, with the program's own measurements and what the tool said."""

    recording: Recording
    truth: Measurements
    messages: str


def start_recorder(
    workspace: Workspace, *arguments: Argument, variables: Variables = None, verb: str = "record"
) -> Recorder:
    path = workspace.new_path(".clrscope")
    process = workspace.clrscope(verb, "-o", path, *arguments, variables=variables)
    return Recorder(process, Recording(workspace, path))


def attach(workspace: Workspace, pid: int, *options: Argument) -> Recorder:
    """Returns once samples are being taken."""
    recorder = start_recorder(workspace, "-p", pid, *options)
    return recorder.wait_for_records() if {"-e", "--async"} & set(options) else recorder.wait_for_sampling(pid)


def record_by_launch(workspace: Workspace, program: Program, *options: Argument, variables: Variables = None) -> Run:
    recorder = start_recorder(workspace, *options, "--", *program.command, variables=variables)
    return Run(recorder.finish(), program.measurements(recorder.process), recorder.process.stderr)


def record_by_attach(workspace: Workspace, program: Program, *options: Argument, variables: Variables = None) -> Run:
    """Records all of a scenario's work, and none of its start-up."""
    gated = program.gated()
    target = gated.start(workspace, variables)
    recorder = attach(workspace, target.pid, *options)
    target.send("go\n")
    gated.measurements(target)
    return Run(recorder.stop(), gated.finish(target), recorder.process.stderr)

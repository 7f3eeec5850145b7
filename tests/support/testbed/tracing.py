"""Traces the parts of tests/programs/Traced, by launch and by attach."""

import json
from typing import Any

from testbed.process import Argument, Process
from testbed.programs import Measurements, Program
from testbed.recording import Recorder, Run, start_recorder
from testbed.waiting import wait_until
from testbed.workspace import Workspace


def start_tracer(workspace: Workspace, *arguments: Argument) -> Recorder:
    return start_recorder(workspace, *arguments, verb="trace")


def start_gated(workspace: Workspace, program: Program) -> Process:
    """It has run once, untraced, and runs again for each `run_again`."""
    return program.gated().start(workspace)


def run_again(target: Process, when: str) -> Any:
    """`when` is "traced" or "untraced": the program waits until the agent's API says so."""

    def results() -> list[Measurements]:
        if not target.running:
            raise ChildProcessError(f"ended: {target!r}")
        return [json.loads(line) for line in target.stdout.split("\n")[:-1] if line.startswith("{")]

    earlier = len(results())
    target.send(f"{when}\n")
    return wait_until(lambda: results()[earlier:], f"a run while {when}")[0]["result"]


def trace_by_launch(workspace: Workspace, program: Program, *options: Argument, verb: str = "trace") -> Run:
    tracer = start_recorder(workspace, *options, "--", *program.command, verb=verb)
    return Run(tracer.finish(), program.measurements(tracer.process)["result"], tracer.process.stderr)


def trace_by_attach(workspace: Workspace, program: Program, *options: Argument, verb: str = "trace") -> Run:
    """The program's methods have been compiled, and inlined, before the trace."""
    target = start_gated(workspace, program)
    tracer = start_recorder(workspace, "-p", target.pid, *options, verb=verb)
    truth = run_again(target, "traced")
    recording = tracer.stop()
    program.finish(target)
    return Run(recording, truth, tracer.process.stderr)

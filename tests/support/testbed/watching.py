"""Watches the parts of tests/programs/Traced, by launch and by attach."""

import json
import signal
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from testbed.process import Argument, Process
from testbed.programs import Program
from testbed.tracing import run_again, start_gated
from testbed.waiting import wait_until
from testbed.workspace import Workspace

Call = dict[str, Any]


@dataclass(frozen=True)
class Watch:
    """A finished watch, with the program's own result and what the tool said."""

    calls: list[Call]
    truth: Any
    messages: str

    def of(self, method: str) -> list[Call]:
        """By the end of the name, without parameters."""
        return [call for call in self.calls if call["method"].partition("(")[0].endswith(f".{method}")]


def calls_in_file(path: Path) -> list[Call]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n")[:-1]]


def attach_watcher(workspace: Workspace, pid: int, glob: str, *options: Argument) -> Process:
    """Returns once the probes are in."""
    watcher = workspace.clrscope("watch", glob, "-p", pid, *options)

    def has_probes() -> bool:
        running = watcher.running
        if "Probes are in" not in watcher.stderr and not running:
            raise ChildProcessError(f"ended before it watched: {watcher!r}")
        return "Probes are in" in watcher.stderr

    wait_until(has_probes, "the probes")
    return watcher


def watch_by_launch(workspace: Workspace, program: Program, glob: str, *options: Argument) -> Watch:
    path = workspace.new_path(".json")
    watcher = workspace.clrscope("watch", glob, "--json", "-o", path, *options, "--", *program.command).succeed()
    return Watch(calls_in_file(path), program.measurements(watcher)["result"], watcher.stderr)


def watch_by_attach(workspace: Workspace, program: Program, glob: str, *options: Argument) -> Watch:
    """The program's methods have been compiled, and inlined, before the watch."""
    target = start_gated(workspace, program)
    path = workspace.new_path(".json")
    watcher = attach_watcher(workspace, target.pid, glob, "--json", "-o", path, *options)
    truth = run_again(target, "now")
    watcher.signal(signal.SIGINT)
    watcher.succeed()
    program.finish(target)
    return Watch(calls_in_file(path), truth, watcher.stderr)


def wrong_moving_calls(calls: list[Call]) -> list[Call]:
    """Of Traced.Moving.Check, whose values all follow from the call's number."""

    def node(number: int, following: object) -> object:
        point = {"$type": "Point", "X": number, "Y": number / 2}
        return {"$type": "Moving.Node", "Number": number, "Text": f"n{number}", "Next": following, "At": point}

    def is_right(call: Call) -> bool:
        number = call["arguments"]["number"]
        point = {"$type": "Point", "X": number, "Y": number / 2}
        arguments = {
            "number": number,
            "node": node(number, node(number + 1, None)),
            "at": point,
            "pair": {"$type": "Span<int>", "$length": 2, "$items": [number, -number]},
            "texts": {"$type": "List<string>", "$length": 2, "$items": [f"a{number}", f"b{number}"]},
        }
        expected = (arguments, {"at": point | {"X": -number}}, f"r{number}")
        return (call["arguments"], call["out"], call["result"]) == expected

    return [call for call in calls if not is_right(call)]

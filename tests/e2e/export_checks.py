"""Reads exports back as stacks, with Go's pprof and by the formats' own rules."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from testbed.process import Argument
from testbed.recording import Recording
from testbed.stacks import Stack, Stacks
from testbed.workspace import Workspace


def exported(recording: Recording, ending: str, *options: Argument) -> Path:
    path = recording.workspace.new_path(ending)
    recording.text("export", "-o", path, *options)
    return path


def pprof(workspace: Workspace, path: Path, *options: Argument) -> str:
    process = workspace.start("go", "tool", "pprof", *options, path, variables={"HOME": str(workspace.folder)})
    assert process.succeed().stderr == ""
    return process.stdout


def stacks_in_pprof(workspace: Workspace, path: Path, *options: Argument, unit: str = "ns") -> Stacks:
    values: Counter[Stack] = Counter()
    for block in re.split(r"-+\+-+\n", pprof(workspace, path, "-traces", f"-unit={unit}", *options))[1:-1]:
        lines = [line for line in block.splitlines() if not re.match(r" *\w+:  ", line)]
        value, leaf = lines[0].split(maxsplit=1)
        values[(*(line.strip() for line in reversed(lines[1:])), leaf)] += int(re.findall(r"\d+", value)[0])
    return Stacks(dict(+values))


def slices_in_chromium(events: list[dict[str, Any]]) -> tuple[Stacks, int]:
    """The threads' slices, which must nest, and when the last one ends."""
    values: Counter[Stack] = Counter()
    open_frames: dict[int, list[str]] = {}
    times: dict[int, int] = {}
    for event in (event for event in events if event["ph"] in "BE"):
        stack, now = open_frames.setdefault(event["tid"], []), round(event["ts"] * 1000)
        assert now >= times.get(event["tid"], 0)
        values[tuple(stack)] += now - times[event["tid"]] if stack else 0
        times[event["tid"]] = now
        if event["ph"] == "B":
            stack.append(event["name"])
        else:
            assert stack.pop() == event["name"]
    assert not any(open_frames.values())
    return Stacks(dict(+values)), max(times.values())

"""Runs the tools of one round, ends them as planned, and checks what they leave."""

import json
import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from soak.fault import Fault
from soak.plan import Attach, Ending, Round
from soak.service import Service, price_of
from testbed.process import Process
from testbed.workspace import Workspace

# A tool has reached the agent by then.
EARLY_SECONDS = 0.03
QUOTE = "Service.Pricing.QuoteFor(int)"


@dataclass
class Tool:
    plan: Attach
    process: Process
    output: Path
    seconds: float

    def has_started(self) -> bool:
        if self.plan.verb == "watch":
            return "Probes are in" in self.process.stderr
        return self.has_written()

    def has_written(self) -> bool:
        if self.plan.is_continuous:
            return any(self.output.glob("*.clrscope"))
        return self.output.exists() and self.output.stat().st_size > 0

    def had_no_time(self) -> bool:
        """On a busy machine, a short -d can pass before the first probe is in."""
        return self.plan.ending is Ending.DURATION and "ended before the probes were in" in self.process.stderr

    def holder(self) -> int | None:
        """The tool because of which it was refused."""
        refusal = re.search(r"already\s+being\s+recorded\s+by\s+process\s+(\d+)", self.process.stderr)
        return int(refusal[1]) if refusal else None


def run_round(service: Service, clrscope: Path, attaches: Round, longest_seconds: float) -> list[Tool]:
    with Workspace(clrscope) as workspace, ThreadPoolExecutor() as pool:
        tools = [_start(workspace, service, attach, longest_seconds) for attach in attaches]
        list(pool.map(lambda tool: _end(service, tool), tools))
        for tool in tools:
            check_end(tool, [other.process.pid for other in tools if other is not tool])
            if not tool.holder() and not tool.had_no_time():
                check_output(workspace, tool)
        return [tool for tool in tools if not tool.holder()]


def _start(workspace: Workspace, service: Service, attach: Attach, longest_seconds: float) -> Tool:
    seconds = attach.share * (EARLY_SECONDS if attach.ending is Ending.KILL_EARLY else longest_seconds)
    output = workspace.new_path(".json" if attach.verb == "watch" else "" if attach.is_continuous else ".clrscope")
    duration = ("-d", f"{round(seconds * 1000) + 100}ms") if attach.ending is Ending.DURATION else ()
    process = workspace.clrscope(*attach.command, "-p", service.process.pid, "-o", output, *duration)
    return Tool(attach, process, output, seconds)


def _end(service: Service, tool: Tool) -> None:
    process = tool.process
    if tool.plan.ending is Ending.INTERRUPT:
        service.wait_until(lambda: tool.has_started() or not process.running, f"the start of {tool.plan}")
        service.serve_some()
    if tool.plan.ending is not Ending.DURATION:
        time.sleep(tool.seconds)
        process.signal(signal.SIGINT if tool.plan.ending is Ending.INTERRUPT else signal.SIGKILL)
    service.wait_until(lambda: not process.running, f"the end of {tool.plan}")


def _was_killed(tool: Tool) -> bool:
    return tool.plan.ending in (Ending.KILL, Ending.KILL_EARLY) and tool.process.wait() == -signal.SIGKILL


def check_end(tool: Tool, rivals: list[int]) -> None:
    if holder := tool.holder():
        if holder not in rivals:
            raise Fault(f"refusal: no tool of its round is {holder}: {tool.process!r}")
    elif tool.process.wait() != 0 and not _was_killed(tool) and not tool.had_no_time():
        raise Fault(f"{'crash' if tool.process.wait() < 0 else 'refusal'}: {tool.process!r}")


def check_output(workspace: Workspace, tool: Tool) -> None:
    if _was_killed(tool) and not tool.has_written():
        return
    # Only then is it known to have run while requests were served.
    must_have_calls = tool.plan.ending is Ending.INTERRUPT
    try:
        if tool.plan.verb == "watch":
            _check_calls(tool.output, must_have_calls)
        elif tool.plan.is_continuous:
            # Only whole periods have their names, even after a kill.
            workspace.clrscope("report", "--json", tool.output).succeed()
        else:
            _check_recording(workspace, tool, must_have_calls and tool.plan.verb == "trace")
    except (OSError, ValueError, KeyError) as error:
        raise Fault(f"recording: {error}, from {tool.process!r}") from None


def _check_calls(output: Path, must_have_calls: bool) -> None:
    calls = [json.loads(line) for line in output.read_text("utf-8").split("\n")[:-1]]
    quotes = [call for call in calls if call["method"] == QUOTE]
    if must_have_calls and not quotes:
        raise ValueError("no call was shown")
    for call in quotes:
        if call["result"]["Price"] != price_of(call["arguments"]["item"]):
            raise ValueError(f"wrong values in {call}")


def _check_recording(workspace: Workspace, tool: Tool, must_have_calls: bool) -> None:
    info = json.loads(workspace.clrscope("info", "--json", tool.output).succeed().stdout)
    if not _was_killed(tool) and (info["cut_short"] or [each["ended"] for each in info["processes"]] != [True]):
        raise ValueError("it has no end")
    if must_have_calls:
        report = json.loads(workspace.clrscope("report", "--json", "--top", 0, tool.output).succeed().stdout)
        if not any(method["name"] == QUOTE and method["calls"] for method in report["methods"]):
            raise ValueError("no call was counted")

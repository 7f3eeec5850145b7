"""The hardware and versions that a figure was measured with."""

import os
import platform
import re
import subprocess
import time
from pathlib import Path

from benchmarks.support.profilers import dotnet_trace_path
from testbed import layout
from testbed.programs import NEWEST
from testbed.workspace import Workspace

# Python has no name for it. Its resolution is the kernel's tick.
_CLOCK_MONOTONIC_COARSE = 6


def describe(versions: str) -> str:
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    tick_hz = round(1 / time.clock_getres(_CLOCK_MONOTONIC_COARSE))
    return (
        f"Measured on {processor}, {len(os.sched_getaffinity(0))} cores, Linux {platform.release()} with a "
        f"{tick_hz} Hz tick; {versions}."
    )


def profilers() -> str:
    return f"{_ours()}, dotnet-trace {_version(dotnet_trace_path())}, perf {_version('perf')}"


def runtimes() -> str:
    return f"Mono {_version('mono')}, {_ours()}"


def _ours() -> str:
    with Workspace() as workspace:
        program = NEWEST.scenario("steady")
        return f".NET {program.finish(program.start(workspace))['runtime']}, clrscope {_version(layout.TOOL)}"


def compiler() -> str:
    path = Path(re.findall(r"CMAKE_CXX_COMPILER:\w+=(.*)", (layout.BUILD / "CMakeCache.txt").read_text())[0])
    return f"{path.resolve().name} {_version(path)}"


def _version(program: Path | str) -> str:
    return str(re.findall(r"\d+(?:\.\d+)+", subprocess.check_output([program, "--version"], text=True))[0])

"""The runtimes, and the commands that run the test programs on them."""

import json
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from testbed import layout
from testbed.process import Argument, Process
from testbed.workspace import Variables, Workspace

MAJOR_VERSIONS = (8, 9, 10)

Measurements = dict[str, Any]


@dataclass(frozen=True)
class Program:
    command: tuple[Argument, ...]
    major_version: int
    # What it must be started with for a tool to attach.
    for_attach: Variables = None

    def under(self, *launcher: Argument) -> "Program":
        return replace(self, command=(*launcher, *self.command))

    def gated(self) -> "Program":
        return replace(self, command=(*self.command, "gated=1"))

    def start(self, workspace: Workspace, variables: Variables = None) -> Process:
        """Returns when it can be attached to."""
        process = workspace.start(*self.command, variables={**(self.for_attach or {}), **(variables or {})})
        process.wait_for_line("ready")
        workspace.note_ready(process)
        return process

    def measurements(self, process: Process) -> Measurements:
        """Waits for what the program says about itself. `process` is the program, or the tool that launched it."""
        measurements: Measurements = json.loads(process.wait_for_line("{"))
        if not measurements["runtime"].startswith(f"{self.major_version}."):
            raise ChildProcessError(f"ran on .NET {measurements['runtime']}, not {self.major_version}: {process!r}")
        return measurements

    def finish(self, process: Process) -> Measurements:
        process.close_input()
        return self.measurements(process.succeed())


@dataclass(frozen=True)
class Runtime:
    major_version: int
    homes: Path = layout.DEPS
    programs: Path = layout.PROGRAMS

    def __str__(self) -> str:
        return f"net{self.major_version}"

    @property
    def dotnet(self) -> Path:
        return self.homes / f"dotnet-{self.major_version}" / "dotnet"

    def scenario(self, name: str, **options: object) -> Program:
        assembly = self.programs / "Scenarios/Scenarios.dll"
        return Program((self.dotnet, assembly, *_arguments(name, options)), self.major_version)

    def traced(self, name: str) -> Program:
        return Program((self.dotnet, self.programs / "Traced/Traced.dll", name), self.major_version)

    def symptom(self, name: str, **options: object) -> Program:
        assembly = self.programs / "Symptoms/Symptoms.dll"
        return Program((self.dotnet, assembly, *_arguments(name, options)), self.major_version)

    def service(self) -> Program:
        return Program((self.dotnet, self.programs / "Service/Service.dll"), self.major_version)

    def slow_service(self) -> Program:
        return Program((self.dotnet, self.programs / "SlowService/SlowService.dll"), self.major_version)

    def copy_to(self, folder: Path) -> "Runtime":
        """Enough for the scenarios, for a user who cannot read the checkout."""
        copy = Runtime(self.major_version, folder, folder / "programs")
        for part in ("host", "shared/Microsoft.NETCore.App"):
            shutil.copytree(self.dotnet.parent / part, copy.dotnet.parent / part)
        shutil.copy(self.dotnet, copy.dotnet)
        shutil.copytree(self.programs / "Scenarios", copy.programs / "Scenarios", dirs_exist_ok=True)
        return copy


class Mono:
    """The system's. It gives its version as .NET Framework's."""

    major_version = 4
    assembly = layout.PROGRAMS / "OnMono/Traced.exe"
    # For `--profile=clrscope` without the tool.
    finds_module = {"LD_LIBRARY_PATH": str(layout.AGENT.parent)}

    def __str__(self) -> str:
        return "mono"

    def traced(self, name: str, *options: str, dormant: str = "trace,small,include=*,watch=Traced.*,locals") -> Program:
        waiting = f"-O=-aot --profile=clrscope:dormant,{dormant}" if dormant else "--profile=clrscope:dormant"
        return Program(("mono", *options, self.assembly, name), 4, {**self.finds_module, "MONO_ENV_OPTIONS": waiting})

    def symptom(self, name: str, **options: object) -> Program:
        command: tuple[Argument, ...] = (
            "mono",
            layout.PROGRAMS / "SymptomsOnMono/Symptoms.exe",
            *_arguments(name, options),
        )
        return Program(command, 4, {**self.finds_module, "MONO_ENV_OPTIONS": "--profile=clrscope:dormant,alloc"})

    def embedded(self, name: str) -> Program:
        return Program((layout.PROGRAMS / "mono-host", self.assembly, name), 4)


MONO = Mono()
RUNTIMES = tuple(Runtime(major_version) for major_version in MAJOR_VERSIONS)
NEWEST = RUNTIMES[-1]
ALL_RUNTIMES: list[Runtime | Mono] = [*RUNTIMES, MONO]


def single_file_scenario(name: str, *, ready_to_run: bool = True, **options: object) -> Program:
    app = layout.PROGRAMS / ("SingleFile" if ready_to_run else "SingleFileJit") / "Scenarios"
    return Program((app, *_arguments(name, options)), NEWEST.major_version)


def single_file_traced(name: str) -> Program:
    """The precompiled app holds both programs."""
    return single_file_scenario(name)


def _arguments(name: str, options: dict[str, object]) -> list[str]:
    return [name, *(f"{key}={value}" for key, value in options.items())]

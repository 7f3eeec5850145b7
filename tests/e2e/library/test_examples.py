"""Each project of examples/ builds alone against a moved installation, and does what it says on every runtime."""

import json
import re
import shutil

import pytest

from testbed import layout
from testbed.programs import MONO
from testbed.waiting import wait_until

EXAMPLES = layout.ROOT / "examples"
NAMES = sorted(path.parent.name for path in EXAMPLES.glob("*/CMakeLists.txt"))


@pytest.fixture(scope="session")
def built(shared_workspace, installed):
    """The library of each example, built from a copy and stripped."""
    script = 'cmake -S "$0" -B "$0/build" -G Ninja -DCMAKE_PREFIX_PATH="$1" && cmake --build "$0/build"'
    flags = {"CXXFLAGS": "-Wall -Wextra -Wpedantic -Werror", "LDFLAGS": "-s"}
    copies = [shutil.copytree(EXAMPLES / name, shared_workspace.folder / name) for name in NAMES]
    for build in [shared_workspace.start("sh", "-c", script, copy, installed, variables=flags) for copy in copies]:
        build.succeed()
    return {copy.name: next(copy.glob("build/lib*.so")) for copy in copies}


@pytest.fixture
def start(workspace, runtime, built, installed):
    """Gives the process that has the output of the subject and the example. To attach, the subject must wait."""
    workspace.tool = installed / "bin/clrscope"

    def start(example, subject, way="launch", **variables):
        run = ("run", "--profiler", built[example])
        command = (runtime.dotnet, runtime.programs / "Subjects/Subjects.dll", subject)
        if way == "launch":
            process = workspace.clrscope(*run, "--", *command, variables=variables)
        else:
            process = workspace.start(*command, variables=variables)
            process.wait_for_line("attach")
            workspace.clrscope(*run, "-p", process.pid).succeed()
        assert truth(process, "runtime").startswith(f"{runtime.major_version}.")
        return process

    return start


def truth(process, kind):
    return json.loads(process.wait_for_line(f'["{kind}"'))[1]


def printed_by(process):
    process.close_input()
    assert "clrscope:" not in process.succeed().stderr
    return [line for line in process.stderr.splitlines() if not line.startswith("Loaded ")]


def test_jit_log_is_short():
    assert len((EXAMPLES / "jit-log/jit_log.cpp").read_text().splitlines()) <= 30


def test_jit_log_names_every_method_that_the_runtime_counts(start):
    process = start("jit-log", "JitExample", DOTNET_TieredCompilation="0", DOTNET_ReadyToRun="0")
    lines = printed_by(process)
    last_mark = lines.index("mark", lines.index("mark") + 1)
    names = [line.removeprefix("jit ") for line in lines[:last_mark] if line != "mark"]
    assert len(names) == truth(process, "compiled")
    assert {
        "Subjects.Program.Main(string[])",
        "Subjects.JitExample.Shelf<int>.Put(int, string)",
        "MadeAtRunTime",
    } <= set(names)


@pytest.mark.parametrize("way", ["launch", "attach"])
def test_exception_log(start, way):
    subject = "Subjects.ExceptionExample"
    assert printed_by(start("exception-log", "ExceptionExample", way)) == [
        f"thrown {subject}.Refusal<int> in {subject}.Refuse()",
        f"caught {subject}.Refusal<int> in {subject}.Translate(int)",
        f"thrown System.TimeoutException in {subject}.Translate(int)",
        f"caught System.TimeoutException in {subject}.Run()",
    ]


def test_allocation_count_agrees_with_the_collector(start):
    process = start("allocation-count", "AllocationExample")
    header, *rows = (line.split(maxsplit=2) for line in printed_by(process))
    assert header == ["bytes", "objects", "type"]
    totals = {name: (int(size), int(objects)) for size, objects, name in rows}
    parcels, arrays = (totals[f"Subjects.AllocationExample.Parcel{ending}"] for ending in ("", "[]"))
    assert [parcels[0] + arrays[0], parcels[1] + arrays[1]] == truth(process, "parcels")
    assert list(totals.values())[:2] == [arrays, parcels]


def test_stack_snapshot_shows_each_threads_own_stack(start):
    def stacks(process):
        return [re.findall(r"^  (Subjects\..*)", text, re.MULTILINE) for text in process.stderr.split("thread\n")]

    subject = "Subjects.SnapshotExample"
    for process in [start("stack-snapshot", "SnapshotExample", way) for way in ("launch", "attach")]:
        depth = truth(process, "stack").count("Descend")
        main = ["Subjects.Truth.AwaitAttach()", f"{subject}.Run()", "Subjects.Program.Main(string[])"]
        other = [f"{subject}.Descend(int)"] * depth + [f"{subject}.Run.lambda#1()"]
        wait_until(lambda: main in stacks(process) and other in stacks(process), f"both stacks from {process!r}")
        printed_by(process)


@pytest.mark.parametrize("way", ["launch", "attach"])
def test_call_injector_prints_each_call_that_the_program_counts(start, way):
    process = start("call-injector", "InjectionExample", way)
    lines = printed_by(process)
    result, calls = truth(process, "fibonacci")
    assert result == 8
    assert lines.count("call Subjects.InjectionExample.Fibonacci(int)") == calls
    assert ("call Subjects.Program.Main(string[])" in lines) == (way == "launch")


def test_mono_call_log_shows_arguments_and_results(workspace, built):
    run = ("run", "--profiler", built["mono-call-log"], "--options", "only=Traced.Values:")
    printed = printed_by(workspace.clrscope(*run, "--", *MONO.traced("Values").command))
    first = printed.index("  call Outer(code: 3)")
    assert printed[first + 1 : first + 6] == [
        "    call Refuse(code: 3, never: System.Int32&)",
        "      call Raise(code: 3, never: System.Int32&)",
        "      threw RefusedException",
        "    threw RefusedException",
        "  returned -1",
    ]
    assert any(line.startswith('  call Texts(text: "größer 😀", empty: "", none: null,') for line in printed)

"""`clrscope run` loads anybody's profiler just as the runtime would have."""

import re
import shlex
import shutil
import signal
from pathlib import Path

import pytest

from foreign import FOREIGN, class_id, run_foreign, said
from testbed import layout
from testbed.programs import NEWEST
from testbed.waiting import wait_until
from testbed.workspace import Workspace

AOT = ("run", "--profiler", layout.PROGRAMS / "AotProfiler/AotProfiler.so")
AOT_CLASS_ID = ("--clsid", "{a07c5e12-64bd-4f39-8e20-7d1b93c4f6a8}")


def mappings(pid, ending):
    """The protection and path of each."""
    lines = [line.split(maxsplit=5) for line in Path(f"/proc/{pid}/maps").read_text().splitlines()]
    return [(fields[1], fields[-1]) for fields in lines if fields[-1].endswith(ending)]


def assemblies(pid):
    return {path for _, path in mappings(pid, ".dll")}


def test_a_launch_reaches_children_and_keeps_streams_and_exit_code(workspace, runtime):
    program = runtime.scenario("children", count=2, seconds=0, code=7)
    tool = workspace.clrscope(*run_foreign(), "--", *program.command)
    assert tool.wait() == 7
    truth = program.measurements(tool)
    pids = [truth["pid"], *(child["pid"] for child in truth["children"])]
    assert len(tool.stdout.splitlines()) == 2
    assert re.findall(r"Loaded libforeign.so into Scenarios \((\d+)\)", tool.stderr) == list(map(str, pids))
    assert said(tool, "initialised") == [(pid, f"{FOREIGN} {FOREIGN} data=") for pid in pids]
    assert {(pid, re.sub("/.*/", "", how)) for pid, how in said(tool, "called")} == {
        (pid, "directly by libcoreclr.so") for pid in pids
    }


def test_the_loader_leaves_the_profilers_memory_as_the_runtime_would(workspace):
    program = NEWEST.scenario("steady", gated=1)
    variables = {"CORECLR_ENABLE_PROFILING": "1", "CORECLR_PROFILER": f"{{{class_id()}}}"}
    direct = program.start(workspace, variables | {"CORECLR_PROFILER_PATH": str(FOREIGN)})
    [launched] = program.under(workspace.tool, *run_foreign(), "--").start(workspace).descendants()
    assert mappings(launched, FOREIGN.name) == mappings(direct.pid, FOREIGN.name) != []


def test_attach_passes_client_data_and_leaves_the_program_running(workspace, runtime):
    data = bytes(range(250)) * 200
    (workspace.folder / "data").write_bytes(data)
    program = runtime.scenario("steady", gated=1, seconds=0)
    target = program.start(workspace)
    tool = workspace.clrscope(*run_foreign(), "--client-data-file", "data", "-p", target.pid).succeed()
    assert (tool.stdout, tool.stderr) == ("", f"Loaded libforeign.so into Scenarios ({target.pid}).\n")
    assert said(target, "initialised") == [(target.pid, f"- - data={data.hex()}")]
    assert not mappings(target.pid, "libclrscope-loader.so")
    program.finish(target)
    assert said(target, "called")


def test_attach_at_once_with_text_and_a_relative_path(workspace):
    shutil.copy(FOREIGN, workspace.folder / "mine é.so")
    command = shlex.join(map(str, NEWEST.scenario("steady", gated=1).command))
    target = workspace.start("sh", "-c", f"cd / && exec {command}")
    workspace.clrscope(*run_foreign(library="mine é.so"), "--client-data", "grüß", "-p", target.pid).succeed()
    assert said(target, "initialised") == [(target.pid, f"- - data={'grüß'.encode().hex()}")]


def test_a_launched_profiler_can_detach_and_is_unloaded(workspace, runtime):
    program = runtime.scenario("steady", gated=1, seconds=0)
    soon = {"DOTNET_ProfAPI_DetachMinSleepMs": "12C"}
    tool = program.under(workspace.tool, *run_foreign("detaches"), "--").start(workspace, soon)
    [pid] = tool.descendants()
    tool.send("\n")
    wait_until(lambda: not mappings(pid, FOREIGN.name), "the profiler to be unloaded")
    wait_until(lambda: not mappings(pid, "libclrscope-loader.so"), "the loader to be unloaded")
    workspace.clrscope(*run_foreign(), "-p", pid).succeed()
    program.finish(tool)
    assert len(said(tool, "initialised")) == 2


def test_a_profiler_may_decline_some_processes(workspace):
    program = NEWEST.scenario("children", count=1, seconds=0)
    tool = workspace.clrscope(*run_foreign("declines_the_root"), "--", *program.command).succeed()
    truth = program.measurements(tool)
    assert f"declined Scenarios ({truth['pid']})" in tool.stderr
    assert f"into Scenarios ({truth['children'][0]['pid']})" in tool.stderr
    assert "error" not in tool.stderr


def test_a_signal_reaches_the_launched_program(workspace):
    program = NEWEST.scenario("steady", gated=1)
    alone, tool = program.start(workspace), program.under(workspace.tool, *run_foreign(), "--").start(workspace)
    for process in (alone, tool):
        process.signal(signal.SIGTERM)
    assert tool.wait() == (alone.wait() if alone.wait() >= 0 else 128 - alone.wait())
    assert tool.descendants() == []


def test_a_program_that_starts_after_the_tool_has_gone_gets_the_profiler(workspace):
    command = shlex.join(map(str, NEWEST.scenario("exit").command))
    script = f"{command}; (until test -e go; do sleep 0.05; done; {command}) &"
    tool = workspace.clrscope(*run_foreign(), "--", "sh", "-c", script).succeed()
    (workspace.folder / "go").touch()
    wait_until(lambda: not tool.descendants(), "the late program to end")
    assert len(said(tool, "initialised")) == 2


def test_a_moved_tree_uses_its_own_loader(installed):
    with Workspace(installed / "bin/clrscope") as workspace:
        program = NEWEST.scenario("steady", gated=1).under(workspace.tool, *run_foreign(), "--")
        [pid] = program.start(workspace).descendants()
        [loader] = {Path(path) for _, path in mappings(pid, "libclrscope-loader.so")}
        assert loader.is_relative_to(installed)
        needed = re.findall(r"NEEDED +(\S+)", workspace.output_of("objdump", "--private-headers", loader))
        assert set(needed) <= {"libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "ld-linux-x86-64.so.2"}


@pytest.mark.parametrize("way", ["launch", "attach"])
def test_a_profiler_in_csharp_sees_the_modules_that_are_loaded(workspace, runtime, way):
    program = runtime.scenario("steady", gated=1, seconds=0)
    if way == "launch":
        process = program.under(workspace.tool, *AOT, *AOT_CLASS_ID, "--").start(workspace)
        [pid], before = process.descendants(), set()
    else:
        process = program.start(workspace)
        pid = process.pid
        workspace.clrscope(*AOT, *AOT_CLASS_ID, "-p", pid).succeed()
        before = assemblies(pid)
    process.send("\n")
    program.measurements(process)
    loaded = assemblies(pid)
    program.finish(process)
    seen = {str(Path(path).resolve()) for path in re.findall("module (/.*)", process.stderr)}
    assert set() < loaded - before <= seen

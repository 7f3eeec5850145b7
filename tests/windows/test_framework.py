"""All of the support for .NET Framework that can run without it."""

import json
import shutil
import struct
from pathlib import Path

import pytest
from error_checks import assert_error
from trace_checks import assert_counts_equal

from testbed.recording import record_by_launch
from testbed.tracing import trace_by_launch
from testbed.windows import LIBRARIES, NATIVE_TESTS, NEWEST, windows_path

AGENT = windows_path(LIBRARIES / "clrscope-agent.dll")
STAND_IN = NATIVE_TESTS / "framework/mscoree.dll"
REQUIRES_32_BITS, PREFERS_32_BITS = 0x2, 0x20002


@pytest.fixture
def host(workspace):
    """A process that holds a clr.dll, and a tool that finds the stand-in for mscoree.dll."""
    shutil.copy(STAND_IN, workspace.folder / "clr.dll")
    target = workspace.start(NATIVE_TESTS / "framework/framework-host.exe", workspace.folder / "clr.dll")
    target.wait_for_line("ready")
    workspace.note_ready(target)
    installed = Path(workspace.environment["WINEPREFIX"], "drive_c/windows/system32/mscoree.dll")
    aside = installed.rename(installed.with_suffix(".aside"))
    shutil.copy(STAND_IN, installed)
    workspace.environment["WINEDLLOVERRIDES"] = "mscoree=n"
    yield target
    installed.unlink()
    aside.rename(installed)


@pytest.mark.under_wine
def test_ps_knows_it_by_its_library(workspace, host):
    rows = json.loads(workspace.clrscope("ps", "--json").succeed().stdout)
    assert [(row["pid"], row["name"], row["runtime"]) for row in rows] == [
        (host.pid, "framework-host", ".NET Framework")
    ]


@pytest.mark.under_wine
def test_attach_goes_through_version_4_of_the_hosting_interfaces(workspace, host):
    profiler = NATIVE_TESTS / "jit-log.dll"
    tool = workspace.clrscope("run", "--profiler", profiler, "--client-data", "abc", "-p", host.pid).succeed()
    assert tool.stdout.strip() == f"attach 10000 6b9a2cf7 {windows_path(profiler)} [abc]"
    tool = workspace.clrscope("record", "-p", host.pid)
    assert_error(tool, "the agent is loaded, but its pipe cannot be opened")
    assert tool.stdout.strip() == f"attach 10000 6c3e5a41 {AGENT} []"


@pytest.mark.under_wine
def test_each_refusal_is_explained(workspace, host):
    for answer, cause in {
        "80070005": "another user",
        "800705B4": "finalizer thread",
        "8013136A": "without COR_ENABLE_PROFILING",
        "80131375": "older than 4.6.2",
        "8007007E": "it could not load",
    }.items():
        assert_error(workspace.clrscope("record", "-p", host.pid, variables={"ATTACH_ANSWER": answer}), cause)
    assert_error(workspace.clrscope("record", "-p", host.pid, variables={"ONLY_VERSION_2": "1"}), "has not loaded")


def test_a_launched_program_gets_the_frameworks_variables(workspace):
    tool = workspace.clrscope("record", "--", "cmd", "/c", "set", "COR_")
    tool.wait()
    assert dict(line.split("=", 1) for line in tool.stdout.splitlines()) == {
        "COR_ENABLE_PROFILING": "1",
        "COR_PROFILER": "{6C3E5A41-9D27-4B8E-A1F0-C15C09E2D7B4}",
        "COR_PROFILER_PATH": AGENT,
        "COR_PROFILER_PATH_64": AGENT,
    }


def assembly_with_flags(folder, flags):
    """An Any CPU assembly, whose CLI header is known by its size and version."""
    image = bytearray((NEWEST.programs / "Scenarios/Scenarios.dll").read_bytes())
    place = image.index(struct.pack("<IHH", 72, 2, 5)) + 16
    assert struct.unpack_from("<I", image, place) == (1,)
    struct.pack_into("<I", image, place, 1 | flags)
    (folder / "app.exe").write_bytes(image)
    return folder / "app.exe"


@pytest.mark.parametrize("flags", [REQUIRES_32_BITS, PREFERS_32_BITS], ids=["x86", "prefers 32 bits"])
def test_a_32_bit_program_is_refused(workspace, flags):
    assert_error(workspace.clrscope("record", "--", assembly_with_flags(workspace.folder, flags)), "32-bit program")


def test_an_any_cpu_program_is_not(workspace):
    tool = workspace.clrscope("record", "--", assembly_with_flags(workspace.folder, 0))
    tool.wait()
    assert "32-bit program" not in tool.stderr


@pytest.mark.parametrize("version", ["7", "8"], ids=["4.6.2", "4.7.2"])
def test_the_agent_works_with_the_frameworks_interfaces(workspace, version):
    workspace.environment["CLRSCOPE_INTERNAL_INFO_VERSION"] = version
    run = record_by_launch(workspace, NEWEST.scenario("steady", seconds=2))
    assert run.recording.stacks().through("Scenarios.Steady.Work(").total == pytest.approx(
        run.truth["cpu_ns"], rel=0.15
    )
    assert_counts_equal(trace_by_launch(workspace, NEWEST.traced("Shapes"), "--small"), "Traced.Shapes.")

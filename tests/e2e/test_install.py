"""An installed tree works wherever it is moved, and the agent brings nothing into its host but itself."""

import re
import shutil
from pathlib import Path

import pytest

from checks import assert_saw_steady_work
from error_checks import assert_error
from testbed import layout
from testbed.programs import MONO, NEWEST
from testbed.recording import record_by_attach, start_recorder
from testbed.tracing import trace_by_launch
from testbed.workspace import Workspace

# Before glibc 2.34 these were files of their own.
C_LIBRARY = {"libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1", "ld-linux-x86-64.so.2"}


def test_a_moved_tree_uses_its_own_agent(installed, record):
    with Workspace(installed / "bin/clrscope") as workspace:
        run = record(workspace, NEWEST.scenario("steady", seconds=0.3))
        assert_saw_steady_work(run.recording.stacks(), run.truth["cpu_ns"])
        assert f"{installed}/lib/clrscope/linux-x64/" in workspace.clrscope("env", "record").succeed().stdout


def test_a_moved_tree_uses_its_own_module_for_mono(installed):
    with Workspace(installed / "bin/clrscope") as workspace:
        assert trace_by_launch(workspace, MONO.embedded("Choices")).recording.calls()["Traced.Choices.Run()"] == 1


def test_the_tool_works_through_a_link(installed, workspace):
    workspace.tool = workspace.folder / "link"
    workspace.tool.symlink_to(installed / "bin/clrscope")
    run = record_by_attach(workspace, NEWEST.scenario("steady", seconds=0.3))
    assert_saw_steady_work(run.recording.stacks(), run.truth["cpu_ns"])


def test_a_tool_without_its_agent_says_so(workspace):
    workspace.tool = Path(shutil.copy(layout.TOOL, workspace.folder))
    assert_error(start_recorder(workspace, "--", *NEWEST.scenario("exit").command).process, layout.AGENT.name)


@pytest.mark.parametrize(
    "agent, entry", [(layout.AGENT, "DllGetClassObject"), (layout.MONO_AGENT, "mono_profiler_init_clrscope")]
)
def test_the_agent_exports_only_its_entry_point(workspace, agent, entry):
    symbols = workspace.output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", agent)
    assert symbols.split() == [entry]


@pytest.mark.parametrize("agent", [layout.AGENT, layout.MONO_AGENT, layout.AGENT.with_name("libclrscope-mono-host.so")])
def test_the_agent_needs_only_the_c_library(workspace, agent):
    needed = set(re.findall(r"NEEDED +(\S+)", workspace.output_of("objdump", "--private-headers", agent)))
    assert "libc.so.6" in needed
    assert needed <= C_LIBRARY

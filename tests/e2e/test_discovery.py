"""`ps` and `-n` find .NET processes. Both ask every one that they can see, so they run where there are only ours."""

import json

import pytest

from checks import WORK, needs_namespaces
from error_checks import assert_error
from testbed.isolation import IsolatedWorkspace
from testbed.programs import NEWEST, RUNTIMES, single_file_scenario
from testbed.recording import start_recorder

pytestmark = needs_namespaces

STEADY = NEWEST.scenario("steady")
IDLE = NEWEST.scenario("steady", gated=1)


@pytest.fixture
def workspace():
    with IsolatedWorkspace() as workspace:
        yield workspace


def listed(workspace):
    return json.loads(workspace.clrscope("ps", "--json").succeed().stdout)


def test_ps_lists_each_runtime_and_nothing_else(workspace):
    programs = [*(runtime.scenario("steady", gated=1) for runtime in RUNTIMES), single_file_scenario("steady", gated=1)]
    targets = [program.start(workspace) for program in programs]
    rows = {row["pid"]: row for row in listed(workspace)}
    table = workspace.clrscope("ps").succeed().stdout

    for program, target in zip(programs, targets):
        truth = program.finish(target)
        row = rows.pop(truth["pid"])
        assert row.keys() >= {"pid", "name", "runtime", "version", "user", "command"}
        assert [row[key] for key in ("name", "runtime", "user")] == ["Scenarios", "CoreCLR", "root"]
        assert row["version"] == truth["runtime"]
        assert "steady" in row["command"]
        assert [line for line in table.splitlines() if {str(truth["pid"]), "Scenarios"} <= set(line.split())]
    assert rows == {}


def test_ps_does_not_list_a_killed_program_whose_socket_remains(workspace):
    target = IDLE.start(workspace)
    [row] = listed(workspace)
    workspace.output_of("sh", "-c", f"kill -KILL {row['pid']}")
    target.wait()
    assert list(workspace.folder.glob("dotnet-diagnostic-*"))
    assert listed(workspace) == []


def test_ps_lists_a_program_that_cannot_answer(workspace):
    IDLE.start(workspace, {"DOTNET_EnableDiagnostics": "0"})
    assert [row["name"] for row in listed(workspace)] == ["Scenarios"]


def test_ps_keeps_a_command_line_as_text(workspace):
    NEWEST.scenario("steady", gated=1, note='\x1b[2J"\nsecond line').start(workspace)
    assert len(listed(workspace)) == 1
    table = workspace.clrscope("ps").succeed().stdout
    assert "\x1b" not in table and "\nsecond line" not in table


@pytest.mark.parametrize("name", ["Scenarios", "dotnet"])
def test_a_name_is_the_entry_assemblys_or_the_processs(workspace, name):
    target = STEADY.start(workspace)
    recording = start_recorder(workspace, "-n", name, "-d", "300ms").finish()
    assert [process["pid"] for process in recording.json("info")["processes"]] == [STEADY.finish(target)["pid"]]
    assert recording.stacks().through(WORK).total > 0


def test_a_name_that_nothing_has(workspace):
    IDLE.start(workspace)
    assert_error(start_recorder(workspace, "-n", "Absent").process, "no such process")


def test_a_name_that_several_have_is_an_error_that_lists_them(workspace):
    targets = [IDLE.start(workspace) for _ in range(2)]
    process = start_recorder(workspace, "-n", "Scenarios").process
    assert_error(process, "-p")
    assert [target for target in targets if str(IDLE.finish(target)["pid"]) not in process.stderr] == []


@pytest.mark.parametrize("target", [[], ["-n", "Scenarios", "--", "true"]], ids=["none", "two"])
def test_record_takes_one_target(workspace, target):
    assert_error(workspace.clrscope("record", *target), "-p", code=2)

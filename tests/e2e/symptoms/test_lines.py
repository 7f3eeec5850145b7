"""Time lands on the source lines and in the inlined methods where the programs measured it."""

import json
import shutil
from dataclasses import replace
from pathlib import PurePath

import pytest

from testbed import layout
from testbed.programs import MONO, NEWEST, Program, single_file_scenario
from testbed.recording import Recording, record_by_attach, record_by_launch

SOURCES = layout.ROOT / "tests/programs"
SYMPTOMS = layout.PROGRAMS / "Symptoms"


def lines_of(recording, glob, *options):
    """Each (method, file's name, line), with its entry in the report."""
    entries = recording.json("report", "--top", 0, "--lines", glob, *options)["lines"]
    return {
        (each["name"].split("(")[0].rpartition(".")[2], PurePath(each["file"]).name, each["line"]): each
        for each in entries
        if each["line"]
    }


def line_with(source, text):
    (number,) = (n for n, line in enumerate((SOURCES / source).read_text().splitlines(), 1) if text in line)
    return number


def assert_lines_are_as_measured(recording, measured):
    lines = lines_of(recording, "Symptoms.Lines.*")
    assert len(measured) >= 12
    for each in measured:
        place = (each["method"], PurePath(each["file"]).name, each["line"])
        # A line's first call has the JIT's time too, which the program cannot count.
        assert 0.75 < lines[place]["total"] / each["cpuNs"] < 1.6, place


def notices_of(recording):
    return [notice for process in recording.json("info")["processes"] for notice in process["notices"]]


@pytest.fixture
def copied(workspace):
    """The program in a folder of its own, whose PDB a test can change."""
    shutil.copytree(SYMPTOMS, workspace.folder / "app")
    return Program((NEWEST.dotnet, workspace.folder / "app/Symptoms.dll", "Lines", "ms=2"), NEWEST.major_version)


def test_each_line_has_its_time(workspace, runtime):
    run = record_by_launch(workspace, runtime.symptom("Lines"))
    assert_lines_are_as_measured(run.recording, run.truth["result"])
    call = ("AlwaysOptimised", "Lines.cs", line_with("Symptoms/Lines.cs", "Inlined();"))
    assert call in lines_of(run.recording, "*.AlwaysOptimised")
    assert not [notice for notice in notices_of(run.recording) if "PDB" in notice or ".pdb" in notice]


def test_after_attach_an_inlined_methods_time_is_on_the_line_that_calls_it(workspace):
    run = record_by_attach(workspace, NEWEST.symptom("Lines"))
    call = {"method": "AlwaysOptimised", "line": line_with("Symptoms/Lines.cs", "Inlined();")}
    measured = [each | call if each["method"] == "Inlined" else each for each in run.truth["result"]]
    assert_lines_are_as_measured(run.recording, measured)
    assert not [name for name in run.recording.stacks().names if name.endswith("[inlined]")]


def test_mono_has_lines_from_an_embedded_pdb_with_debug(workspace):
    program = MONO.symptom("Lines")
    run = record_by_launch(workspace, replace(program, command=("mono", "--debug", "-O=-inline", *program.command[1:])))
    assert_lines_are_as_measured(run.recording, run.truth["result"])


def test_precompiled_code_in_a_single_file_app_has_lines(workspace):
    program = single_file_scenario("steady", seconds=0.3)
    recording = record_by_launch(workspace, program, variables={"DOTNET_TieredCompilation": "0"}).recording
    assert "precompiled" in recording.text("report", "--tiers", "--focus", "Scenarios.Burn.Steps")
    lines = lines_of(recording, "Scenarios.*")
    caller = lines["Work", "Steady.cs", line_with("Scenarios/Steady.cs", "Burn.Steps(")]
    leaf = lines["Steps", "Burn.cs", line_with("Scenarios/Burn.cs", "state = (state")]
    assert caller["total"] > 0.8 * recording.stacks().through("Scenarios.Steady.Work(").total
    assert leaf["self"] > 0.5 * caller["total"]


def test_a_fault_is_on_its_own_line(workspace):
    recording = record_by_launch(workspace, NEWEST.symptom("Faulting"), "-e", "exception").recording
    lines = lines_of(recording, "Symptoms.Faulting.Count", "--by", "exception")
    assert list(lines) == [("Count", "Faulting.cs", line_with("Symptoms/Faulting.cs", "absent.count"))]


def test_a_recording_keeps_its_lines_when_the_program_is_rebuilt(workspace, copied):
    recording = record_by_launch(workspace, copied).recording
    before = lines_of(recording, "Symptoms.Lines.*")
    shutil.copy(layout.PROGRAMS / "Scenarios/Scenarios.pdb", workspace.folder / "app/Symptoms.pdb")
    assert before and lines_of(recording, "Symptoms.Lines.*") == before
    assert "Symptoms.pdb" not in recording.text("report")


def test_a_pdb_of_another_build_is_ignored_with_a_note(workspace, copied):
    pdb = workspace.folder / "app/Symptoms.pdb"
    shutil.copy(layout.PROGRAMS / "Scenarios/Scenarios.pdb", pdb)
    recording = record_by_launch(workspace, copied).recording
    assert lines_of(recording, "Symptoms.*") == {}
    assert len([notice for notice in notices_of(recording) if f"{pdb} does not match" in notice]) == 1


def test_a_program_that_recorded_itself_gets_its_lines_when_it_is_read(workspace, copied):
    variables = workspace.clrscope("env", "record", "-o", "own.clrscope").succeed().stdout.splitlines()
    slower = replace(copied, command=copied.command[:-1])
    truth = slower.finish(slower.start(workspace, dict(line.split("=", 1) for line in variables)))
    recording = Recording(workspace, workspace.folder / "own.clrscope")
    assert_lines_are_as_measured(recording, truth["result"])

    pdb = workspace.folder / "app/Symptoms.pdb"
    shutil.copy(layout.PROGRAMS / "Scenarios/Scenarios.pdb", pdb)
    assert lines_of(recording, "Symptoms.*") == {}
    assert any(f"{pdb} does not match" in notice for notice in notices_of(recording))
    pdb.unlink()
    assert not any(str(pdb) in notice for notice in notices_of(recording))


INLINEES = {
    "DriveLoop": ["Loop(long, int)"],
    "DriveStatements": ["Statements(long)"],
    "DriveExpression": ["Expression(long)"],
    "DriveNested": ["Outer(long)", "Middle(long)", "Expression(long)"],
    "DriveGeneric": ["Mixer<T>.Mix<TTag>(long, int, TTag)", "Loop(long, int)"],
    "DriveWrapper": ["Wrapper(int)"],
}


def inlined_share(stacks, measured, driver, inlinees):
    """Of the time that the program measured in `driver`, what has exactly these inlined frames under it."""
    root = f"Symptoms.Inlining.{driver}(long)"
    wanted = [f"Symptoms.Inlining.{name} [inlined]" for name in inlinees]
    under = stacks.through(root).values.items()
    below = ((stack[stack.index(root) + 1 :], value) for stack, value in under)
    shown = sum(value for frames, value in below if [name for name in frames if "Inlining." in name] == wanted)
    return shown / measured[driver]


@pytest.fixture(scope="module")
def inlining(shared_workspace, runtime):
    return record_by_launch(shared_workspace, runtime.symptom("Inlining", ms=150))


def test_an_inlined_method_has_at_least_70_percent_of_its_time(inlining):
    stacks = inlining.recording.stacks()
    shares = {name: inlined_share(stacks, inlining.truth["result"], name, INLINEES[name]) for name in INLINEES}
    assert min(shares.values()) >= 0.7, shares


def test_a_caller_keeps_its_own_time(inlining):
    stacks, measured = inlining.recording.stacks(), inlining.truth["result"]
    assert inlined_share(stacks, measured, "DriveOwnWork", []) > 0.85
    assert 0.3 < inlined_share(stacks, measured, "DriveHalves", []) < 0.7
    assert 0.3 < inlined_share(stacks, measured, "DriveHalves", ["Loop(long, int)"]) < 0.7


def test_each_inlined_frame_has_its_own_line(inlining):
    lines = lines_of(inlining.recording, "Symptoms.Inlining.*", "--focus", "*.DriveNested")
    texts = {
        "DriveNested": "= Outer(x)",
        "Outer": "=> Middle(x)",
        "Middle": "=> Expression(x)",
        "Expression": "long Expression(",
    }
    for method, text in texts.items():
        line = lines[method, "Inlining.cs", line_with("Symptoms/Inlining.cs", text)]
        assert line["total"] > 0.7 * inlining.truth["result"]["DriveNested"], method


def test_call_chains_pass_over_inlined_methods(inlining):
    path = inlining.recording.workspace.new_path(".callchain.json")
    inlining.recording.text("export", "-o", path)
    chains = json.loads(path.read_text())
    (callees,) = (chain[0] for caller, chain in chains.items() if caller.endswith(".DriveWrapper"))
    assert any(callee.endswith("Burn.Steps") for callee in callees)
    assert "Inlining.Wrapper" not in path.read_text()


def test_attach_shows_inlined_methods_of_a_program_started_for_it(workspace):
    run = record_by_attach(workspace, NEWEST.symptom("Inlining", ms=60), variables={"DOTNET_RichDebugInfo": "1"})
    assert inlined_share(run.recording.stacks(), run.truth["result"], "DriveNested", INLINEES["DriveNested"]) >= 0.7


def test_inline_trees_are_asked_for_only_for_sampling_and_can_be_declined(workspace):
    def asks(mode, **variables):
        return "DOTNET_RichDebugInfo=1" in workspace.clrscope("env", mode, variables=variables).succeed().stdout

    assert (asks("record"), asks("trace"), asks("record", DOTNET_RichDebugInfo="0")) == (True, False, False)

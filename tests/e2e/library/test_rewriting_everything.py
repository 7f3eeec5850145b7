"""Programs in which every method that runs is rewritten, the core library's included."""

import json

from testbed import layout
from testbed.compiler import compile_command
from testbed.subjects import CLASS_ID


def check_totals(totals, least_methods):
    assert totals["edited"] > least_methods
    assert min(totals["entered"], totals["left"], totals["padding"]) > 100 * least_methods


def test_a_tour_of_the_framework_gives_the_same_results(profiled, runtime, workspace):
    run = profiled(runtime, "rewriting_everything", "FrameworkTour", expects_log=True)
    unprofiled = workspace.output_of(runtime.dotnet, runtime.programs / "Subjects/Subjects.dll", "FrameworkTour")
    assert run.process.stdout == unprofiled
    assert len(run.truth("result")) == 11

    [totals] = run.seen("totals")
    check_totals(totals, 3_000)
    assert totals["faulted"] >= 3
    assert run.seen("precompiled") == []
    [refusal] = run.seen("log")
    assert refusal.startswith("Tail.Absolute(int) is not rewritten: IL_0001: `tail. call ")


def test_the_csharp_compiler_writes_the_same_bytes(workspace):
    command = compile_command(workspace.folder, classes=1)
    output, notes = workspace.folder / "Generated.dll", workspace.folder / "notes"
    workspace.output_of(*command)
    unprofiled = output.read_bytes()
    output.unlink()
    notes.touch()
    variables = {
        "CORECLR_ENABLE_PROFILING": "1",
        "CORECLR_PROFILER": f"{{{CLASS_ID}}}",
        "CORECLR_PROFILER_PATH": str(layout.TEST_PROFILERS),
        "TEST_PROFILER": "rewriting_everything",
        "TEST_NOTES": str(notes),
        "GCOV_PREFIX": str(workspace.folder / "counts"),
    }
    workspace.output_of(*command, variables=variables)
    assert output.read_bytes() == unprofiled
    [(kind, totals)] = map(json.loads, notes.read_text().splitlines())
    assert kind == "totals"
    check_totals(totals, 12_000)

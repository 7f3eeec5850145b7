"""The library's hooks under the Windows convention, with hooks that spoil every register that C++ may."""

import json

import pytest

from testbed.subjects import CLASS_ID
from testbed.windows import NATIVE_TESTS, windows_path

MANY = [1, 0.5, 2, 1.5, 3, 2.5, 4, 3.5, 5, 4.5, 6, 5.5, 7, 6.5, 8, 7.5, 8.5, 9.5]


def of_kind(kind, notes):
    return [json.loads(line)[1] for line in notes.splitlines() if line.startswith(f'["{kind}",')]


def order_in(calls, part):
    """What came between that checkpoint and the next part's."""
    current, order = None, []
    for kind, name, *_ in calls:
        if kind == "checkpoint" and name != "depth":
            current = name
        elif current == part:
            order.append(f"{kind} {name}")
    return ", ".join(order)


@pytest.mark.parametrize("profiler", ["hooks with values", "hooks for calls only"], ids=["values", "calls_only"])
def test_the_programs_values_survive_the_hooks_and_every_call_ends(workspace, runtime, profiler):
    notes = workspace.new_path(".notes")
    notes.touch()
    library = windows_path(NATIVE_TESTS / "test_profilers.dll")
    variables = {
        "TEST_PROFILER": profiler,
        "TEST_LIBRARY": library,
        "TEST_NOTES": windows_path(notes),
        "CORECLR_ENABLE_PROFILING": "1",
        "CORECLR_PROFILER": f"{{{CLASS_ID}}}",
        "CORECLR_PROFILER_PATH": library,
    }
    truth = workspace.output_of(
        runtime.dotnet, runtime.programs / "Subjects/Subjects.dll", "Hooks", variables=variables
    )
    calls = of_kind("call", notes.read_text())

    assert len(of_kind("echo", truth)) == 16
    for echo in of_kind("echo", truth):
        assert order_in(calls, echo["name"]) == "enter Echo, leave Echo, enter EchoOptimized, leave EchoOptimized"
        assert echo["returned"] == [echo["passed"]] * 2, echo["name"]
    assert of_kind("many", truth) == [MANY]
    assert of_kind("errno", truth) == [71]
    # The JIT may decline to make it a tail call.
    assert order_in(calls, "tail") in (
        "enter Jump, tail Jump, enter Land, leave Land",
        "enter Jump, enter Land, leave Land, leave Jump",
    )
    assert of_kind("tail", truth) == [21.25]
    assert order_in(calls, "handlers") == (
        "enter Catches, enter Cleans, enter Throws, enter InFilter, leave InFilter, unwind Throws, "
        "enter InFinally, leave InFinally, unwind Cleans, enter InCatch, leave InCatch, leave Catches"
    )

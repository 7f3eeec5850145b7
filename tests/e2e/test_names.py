"""Frames have the names that the source gave them."""

import shutil

import pytest

from testbed.programs import NEWEST, single_file_scenario
from testbed.recording import record_by_launch

BURN = "Scenarios.Burn.Milliseconds(int)"

# Every caller of BURN in Names.cs.
CALLERS = {
    "Scenarios.Cart..ctor()",
    "Scenarios.Cart.get_Weight()",
    "Scenarios.Cart.Add(int)",
    "Scenarios.Cart.Add(string, double)",
    "Scenarios.Cart.Fill(int[], out long)",
    "Scenarios.Cart.ConvertValue<T>(T)",
    "Scenarios.Cart.ConvertShared<T>(T)",
    "Scenarios.Cart.Total.lambda#1(Line)",
    "Scenarios.Cart.Discount.Percent(int)",
    "Scenarios.Cart.SaveAsync()",
    "Scenarios.Cart.SaveAsync(int)",
    "Scenarios.Cart.Lines()",
    "Scenarios.Cart.Line.Price()",
    "Scenarios.ValueBox<T>.Put(T)",
    "Scenarios.SharedBox<T>.Put(T)",
    "Scenarios.SharedBox<T>.Lid.Close(T)",
    "EarlyDynamicMethod",
    "LateDynamicMethod",
    "CompiledExpression",
    "Emitted.Robot.Walk()",
}


def assert_every_kind_is_named(run):
    stacks = run.recording.stacks()
    assert {stack[stack.index(BURN) - 1] for stack in stacks.through(BURN)} == CALLERS
    assert "System.Numerics.BigInteger.ModPow(BigInteger, BigInteger, BigInteger)" in stacks.names
    assert run.truth["unloaded"] == run.truth["rounds"], "the plugin was not unloaded"
    assert "Plugin.Entry.SumBelow(int)" in stacks.names
    assert stacks.share_through("[unknown]") < 0.02, stacks.through("[unknown]")


def test_every_kind_of_method_is_named(workspace, runtime, record):
    assert_every_kind_is_named(record(workspace, runtime.scenario("names", seconds=0)))


@pytest.mark.parametrize("ready_to_run", [True, False], ids=["composite", "jit"])
def test_every_kind_of_method_is_named_in_a_single_file_app(workspace, record, ready_to_run):
    assert_every_kind_is_named(record(workspace, single_file_scenario("names", ready_to_run=ready_to_run, seconds=0)))


@pytest.mark.parametrize("glob", ["Scenarios.Cart.SaveAsync", "*.SaveAsync"])
def test_an_async_methods_name_selects_its_state_machines(names_recording, glob):
    stacks = names_recording.stacks("--focus", glob).through(BURN)
    assert {stack[stack.index(BURN) - 1] for stack in stacks} == {
        "Scenarios.Cart.SaveAsync()",
        "Scenarios.Cart.SaveAsync(int)",
    }


def test_names_need_none_of_the_programs_files(workspace):
    runtime = NEWEST.copy_to(workspace.folder / "copy")
    run = record_by_launch(workspace, runtime.scenario("stacks", seconds=0.5))
    shutil.rmtree(workspace.folder / "copy")
    assert {"Scenarios.Stacks.NativeOuter()", "libscenarios.so!spin_leaf"} <= run.recording.stacks().names


@pytest.fixture(scope="module")
def names_recording(shared_workspace):
    return record_by_launch(shared_workspace, NEWEST.scenario("names", seconds=0)).recording

"""Stacks are the program's real call chains, whole, through every shape of frame."""

import pytest

from stack_checks import assert_chains_are_exact
from testbed.programs import NEWEST, RUNTIMES, single_file_scenario
from testbed.recording import record_by_attach, record_by_launch

PROGRAMS = {
    **{f"{runtime}-tiered": (record_by_launch, runtime.scenario("stacks", seconds=1.5), {}) for runtime in RUNTIMES},
    **{
        f"{runtime}-optimised": (
            record_by_attach,
            runtime.scenario("stacks", seconds=1),
            {"DOTNET_TieredCompilation": "0"},
        )
        for runtime in RUNTIMES
    },
    "precompiled": (record_by_attach, single_file_scenario("stacks", seconds=1), {"DOTNET_TieredCompilation": "0"}),
}


@pytest.mark.parametrize("kind", PROGRAMS)
def test_call_chains_are_exact(workspace, kind):
    record, program, variables = PROGRAMS[kind]
    stacks = record(workspace, program, variables=variables).recording.stacks(by="samples")
    assert_chains_are_exact(stacks)
    assert stacks.share_rooted() > 0.99
    assert stacks.share_through("[unknown]") < 0.01, stacks.through("[unknown]")
    assert stacks.through("Scenarios.Stacks.SortLeaf(").share_through("libc.so.6!qsort") == 1


def deep_stacks(workspace, runtime, depth):
    run = record_by_launch(workspace, runtime.scenario("deep", depth=depth, seconds=0.5))
    assert run.truth["depth"] == depth
    stacks = run.recording.stacks().through("Scenarios.Steady.Work(")
    assert stacks.total > 0
    return stacks


@pytest.mark.parametrize("depth", [4096, 8000])
def test_deep_stacks_are_whole(workspace, runtime, depth):
    stacks = deep_stacks(workspace, runtime, depth)
    assert {stack.count("Scenarios.Deep.Recurse(int, Action)") for stack in stacks} == {depth}
    assert stacks.share_rooted() == 1


def test_deeper_stacks_keep_their_inner_end_and_are_marked(workspace):
    stacks = deep_stacks(workspace, NEWEST, 20_000)
    assert {stack[0] for stack in stacks} == {"[truncated]"}
    assert 8192 <= min(map(len, stacks)) <= max(map(len, stacks)) <= 8194

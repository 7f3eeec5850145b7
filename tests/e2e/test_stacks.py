"""Stacks are the program's real call chains, whole, through every shape of frame."""

import pytest

from testbed.programs import NEWEST, RUNTIMES, single_file_scenario
from testbed.recording import record_by_attach, record_by_launch

# What follows Stacks.Round, by the source. Handlers run on top of the frames that threw, which "..." stands for.
CHAINS = [
    "FramelessOuter FramelessMiddle FramelessLeaf",
    "LargeFrameOuter LargeFrameMiddle LargeFrameLeaf",
    "StackAllocOuter StackAllocMiddle StackAllocLeaf",
    "LoopOuter LoopMiddle LoopLeaf",
    "CatchOuter CatchMiddle ... CatchLeaf",
    "FinallyOuter FinallyMiddle ... FinallyLeaf",
    "FilterOuter FilterMiddle ... FilterLeaf",
    "InterfaceOuter Square.InterfaceLeaf",
    "DelegateOuter DelegateLeaf",
    "NativeOuter scenarios_spin_outer spin_leaf",
    "CallbackOuter scenarios_call_back_outer call_back_inner CallbackLeaf",
    "SortOuter SortLeaf",
]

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


def own_functions(stack):
    """The functions of Stacks.cs and scenarios.c, without the runtime's and the C library's between them."""
    prefixes = ("Scenarios.Stacks.", "libscenarios.so!")
    return [name.removeprefix(start).split("(")[0] for name in stack for start in prefixes if name.startswith(start)]


def follows(functions, chain):
    before, gap, after = chain.partition(" ... ")
    expected = ["Run", "Round", *before.split()]
    if not gap:
        return functions == expected
    return functions[: len(expected)] == expected and functions[-2:] == [expected[-1], after]


@pytest.mark.parametrize("kind", PROGRAMS)
def test_call_chains_are_exact(workspace, kind):
    record, program, variables = PROGRAMS[kind]
    stacks = record(workspace, program, variables=variables).recording.stacks(by="samples")
    wrong = {}
    for chain in CHAINS:
        in_leaf = [stack for stack in stacks if own_functions(stack)[-1:] == chain.split()[-1:]]
        assert in_leaf, f"no sample in {chain}"
        wrong.update({stack: chain for stack in in_leaf if not follows(own_functions(stack), chain)})
    assert not wrong, "\n".join(f"expected {chain}, seen {';'.join(stack)}" for stack, chain in wrong.items())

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

"""The call chains of the `stacks` scenario, which the tests of every target compare with a recording."""

from collections.abc import Sequence

from testbed.stacks import Stack, Stacks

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


def assert_chains_are_exact(stacks: Stacks, chains: Sequence[str] = CHAINS) -> None:
    wrong = {}
    for chain in chains:
        in_leaf = [stack for stack in stacks if _own_functions(stack)[-1:] == chain.split()[-1:]]
        assert in_leaf, f"no sample in {chain}"
        wrong.update({stack: chain for stack in in_leaf if not _follows(_own_functions(stack), chain)})
    assert not wrong, "\n".join(f"expected {chain}, seen {';'.join(stack)}" for stack, chain in wrong.items())


def _own_functions(stack: Stack) -> list[str]:
    """The functions of Stacks.cs and scenarios.c, without the runtime's and the C library's between them."""
    prefixes = ("Scenarios.Stacks.", "libscenarios.so!", "libscenarios.dll!")
    names = [name.removeprefix(start).split("(")[0] for name in stack for start in prefixes if name.startswith(start)]
    return ["?" if name.startswith("0x") else name for name in names]


def _follows(functions: list[str], chain: str) -> bool:
    before, gap, after = chain.partition(" ... ")
    expected = ["Run", "Round", *before.split()]
    if not gap:
        return functions == expected
    return functions[: len(expected)] == expected and functions[-2:] == [expected[-1], after]

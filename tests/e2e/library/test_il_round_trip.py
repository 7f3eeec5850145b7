"""The IL codec beside System.Reflection.Metadata and System.Reflection.Emit, on each runtime's shared framework."""

import pytest

from testbed import layout
from testbed.programs import NEWEST

# In the order of il::OperandKind and il::Flow.
OPERANDS = (
    "InlineNone ShortInlineI ShortInlineVar InlineVar InlineI InlineI8 ShortInlineR InlineR ShortInlineBrTarget"
    " InlineBrTarget InlineSwitch InlineMethod InlineField InlineType InlineTok InlineSig InlineString"
).split()
FLOWS = (
    {"Next", "Call", "Break"},
    {"Meta"},
    {"Branch"},
    {"Cond_Branch"},
    {"Branch"},
    {"Return", "Call"},
    {"Throw"},
    {"Return"},
)


@pytest.fixture
def run(profiled, runtime):
    # Other compilers' IL: F# has tail calls, and Visual Basic goes from a catch back into its try block.
    others = [max(layout.SDK.glob("sdk/10.*/FSharp/FSharp.Core.dll"))] if runtime == NEWEST else []
    return profiled(runtime, "il_round_trip", "RoundTrip", ASSEMBLIES=":".join(map(str, others)))


def test_every_body_comes_back_with_the_same_code_and_regions_and_an_exact_max_stack(run):
    assert run.seen("problem") == []
    assert run.truth("difference") == []
    [totals] = run.truth("totals")
    assert totals["bodies"] > 100_000
    assert totals["regions"] > 5_000


def slots(behaviour):
    if behaviour.startswith("Var"):
        return -1
    return 0 if behaviour in ("Pop0", "Push0") else behaviour.count("_") + 1


def test_the_opcodes_are_the_runtimes(run):
    ours = {code: facts for code, *facts in run.seen("opcode")}
    [theirs] = run.truth("opcodes")
    for code, name, operand, flow, pops, pushes in theirs:
        our_name, our_operand, our_flow, *our_effect = ours.pop(code)
        # Its operand is unsigned, like a variable's number.
        operand = "ShortInlineVar" if name == "unaligned." else operand
        assert (our_name, OPERANDS[our_operand], our_effect) == (name, operand, [slots(pops), slots(pushes)])
        assert flow in FLOWS[our_flow], name
    # ECMA-335 has one that System.Reflection.Emit lacks.
    assert [facts[0] for facts in ours.values()] == ["no."]

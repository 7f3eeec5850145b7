"""The JIT's callbacks and the code that it makes, against the runtime's own counters and stack traces."""

import pytest

FOUND = 0


@pytest.fixture
def run(profiled, runtime):
    return profiled(runtime, "compiling", "Compiling")


def test_every_compilation_is_announced_and_finished(run):
    [[started, finished, counted]] = run.truth("counts")
    assert started == finished == counted > 0


def test_a_refused_callee_keeps_its_frame(run):
    assert run.truth("frames") == [["Inliner", "NotInlined"]]
    assert run.seen("inlining") == run.truth("inlining")


def test_refused_precompiled_code_is_compiled(run):
    used, refused = run.truth("cached")
    assert (used["compiled"], refused["compiled"]) == (0, 1)
    assert run.seen("cached") == [[used["id"], FOUND]]


def test_a_dynamic_method_is_described(run):
    [true], [seen], [code] = run.truth("dynamic"), run.seen("dynamic"), run.seen("dynamic code")
    assert (seen["name"], seen["module"]) == (true["name"], true["module"])
    assert seen["signature"][:4] == [0, 1, 0x0A, 0x08]  # static long (int)
    assert seen["il"] == [0x02, 0x6A, 0x2A]  # ldarg.0, conv.i8, ret
    assert (code["status"], code["is_dynamic"], code["is_found_by_ip3"]) == ("S_OK", True, True)
    assert code["from_ip"] == "E_FAIL"


def test_a_function_is_described_and_found_again(run):
    for true, seen, is_generic in zip(run.truth("function"), run.seen("function"), [False, True], strict=True):
        assert (seen["info"], seen["name"], seen["is_dynamic"]) == (true["info"], true["name"], False)
        assert seen["plain"] == [0 if is_generic else true["info"][0], *true["info"][1:3]]
        assert seen["from_arguments"] == true["id"]
        assert seen["from_token"] == ("CORPROF_E_FUNCTION_IS_PARAMETERIZED" if is_generic else true["id"])
        assert seen["from_none"] == "E_INVALIDARG"


def test_each_tier_has_code_of_its_own(run):
    hot, _ = run.seen("code")
    starts = [tier["ranges"][0][0] for tier in hot["tiers"]]
    assert len(set(starts)) == len(starts) >= 2
    assert all(tier["owners"] == [hot["id"]] * 3 for tier in hot["tiers"])
    assert all(ranges in [tier["ranges"] for tier in hot["tiers"]] for ranges in hot["ranges"])
    assert hot["enumerated"] == [len(starts)] * 2


def test_the_map_gives_the_il_offsets_of_stack_traces(run):
    _, code = run.seen("code")
    [tier], [sites] = code["tiers"], run.truth("sites")
    assert code["maps"] == [tier["map"]] * 2
    assert len({il for il, _ in sites}) == 5
    for il, return_offset in sites:
        assert il in [entry[0] for entry in tier["map"] if entry[1] < return_offset <= entry[2]]

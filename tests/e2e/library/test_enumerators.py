"""Each of the runtime's enumerators moves as its interface says."""

import pytest


@pytest.fixture
def run(profiled, runtime):
    return profiled(runtime, "enumerators", "Enumerating")


@pytest.mark.parametrize("kind", ["methods", "modules", "threads", "functions", "objects"])
def test_moving_about(run, kind):
    [seen] = run.seen(kind)
    assert seen["size"] >= 2
    assert (seen["at_end"], seen["after_reset"], seen["after_skip"]) == (0, seen["size"], seen["size"] - 1)
    assert seen["goes_on_at_second"] and seen["clone_starts_at_first"] and seen["batch_is_the_rest"]
    assert seen["past_end"] == ["S_FALSE", False]


def test_precompiled_inliners_are_callers_of_the_inlinee(run):
    [inlinee] = run.truth("inlinee")
    assert {module for module, _ in run.seen("inliner")} == {inlinee["module"]}
    inliners = {token for _, token in run.seen("inliner")}
    assert inliners & set(inlinee["callers"])
    assert inliners <= set(inlinee["neighbours"])

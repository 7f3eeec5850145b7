"""The steps of an exception, between the marks that the program's own blocks make."""

import pytest

FILTER, CATCH, FINALLY = 1, 2, 3


@pytest.fixture
def run(profiled, runtime):
    return profiled(runtime, "exceptions", "Throwing")


def test_both_passes_come_in_order(run):
    names = {function: name for name, function in run.truth("ids")[0].items()} | {run.truth("class")[0]: "Timeout"}
    steps = [step if subject is None else f"{step} {names.get(subject)}" for step, subject in run.seen("step")]
    assert steps[steps.index("BEGIN") + 1 : steps.index("END")] == [
        "thrown Timeout",
        *("search Inner", "searched", "search Middle", "searched"),
        *("search Outer", "filter Outer", "FILTER", "filtered", "found Outer", "searched"),
        *("unwind Inner", "unwound", "unwind Middle", "finally Middle", "FINALLY", "finished", "unwound"),
        *("unwind Outer", "catch Outer", "CATCH", "caught"),
    ]


def test_the_catcher_gets_the_object_that_the_program_gets(run):
    assert run.seen("caught") == run.truth("caught")


def test_each_clause_is_described(run):
    [ids] = run.truth("ids")
    assert run.seen("clause") == [
        ["thrown", False],
        ["filter", FILTER, ids["Outer"]],
        ["finally", FINALLY, ids["Middle"]],
        ["catch", CATCH, ids["Outer"]],
    ]

"""Rewritten methods, beside what the program says of its own calls, results and lines."""

from dataclasses import dataclass
from typing import Any

import pytest

STEPS = {
    "first_jit": "start rejit_lines rejit_leaf revert_all unload",
    "rejit": "start unload revert_all rejit",
    "": "unprofiled bare bare_inlining_on bare_inlining_off bare_revert"
    " rejit rejit_leaf revert_inliner revert_all rejit_nothing",
}
# The calls that end in an exception: Handlers(1) and Handlers(3) go 2 and 4 deep.
FAULTS = {"Descend": 6, "OuterLine": 1, "OptimisedLine": 1, "InnerLine": 1}
DO_NOT_COUNT_THEMSELVES = {".cctor", "Async", "Iterator", "generated", "get_Item", "set_Item"}
REFUSALS = {
    "BadThrow() is not rewritten: the author's own",
    "BadStack() is not rewritten: `pop` takes 1 from a stack of 0",
    "BadLocal() is not rewritten: `ldloc.0` names a local that the method does not have",
    "BadArgument() is not rewritten: `ldarg.0` names an argument that the method does not have",
    "BadToken() is not rewritten: `ldsfld 0x04ffffff` has a token that the module does not have",
}


@dataclass
class Step:
    truth: dict[str, Any]
    counts: dict[str, dict[str, int]]

    def seen(self, what):
        return {name: counts[what] for name, counts in self.counts.items() if counts[what]}

    def entries(self):
        return {name: count for name, count in self.seen("entered").items() if name not in DO_NOT_COUNT_THEMSELVES}


@pytest.fixture
def run_of(profiled, runtime):
    def run(at_load):
        options = {"attach": not at_load, "expects_log": True, "AT_LOAD": at_load, "STEPS": STEPS[at_load]}
        return profiled(runtime, "rewriting", "Rewriting", **options)

    return run


@pytest.fixture
def steps_of(run_of):
    def steps(at_load):
        run = run_of(at_load)
        counts = ([] if at_load else [{}]) + run.seen("counts")
        return {truth["step"]: Step(truth, seen) for truth, seen in zip(run.truth("step"), counts, strict=True)}

    return steps


every_way = pytest.mark.parametrize("at_load", STEPS, ids=["first_jit", "rejit_at_load", "attach"])
every_full_step = pytest.mark.parametrize(
    "at_load, name",
    [
        *(("first_jit", name) for name in ("start", "rejit_lines", "rejit_leaf", "revert_all")),
        *(("rejit", name) for name in ("start", "rejit")),
        *(("", name) for name in ("rejit", "rejit_leaf")),
    ],
)


@every_way
def test_results_are_those_of_the_unprofiled_program(steps_of, at_load):
    unprofiled = steps_of("")["unprofiled"].truth
    for step in steps_of(at_load).values():
        assert (step.truth["results"], step.truth["calls"]) == (unprofiled["results"], unprofiled["calls"])


@every_way
def test_stack_traces_keep_their_lines(steps_of, at_load):
    for name, step in steps_of(at_load).items():
        assert len(set(step.truth["lines"])) == 3
        assert step.truth["trace"] == step.truth["lines"], name


@every_full_step
def test_every_entry_and_exit_is_seen_once(steps_of, at_load, name):
    step = steps_of(at_load)[name]
    assert step.entries() == step.truth["calls"]
    assert step.seen("faulted") == FAULTS
    assert all(counts["entered"] == counts["left"] + counts["faulted"] for counts in step.counts.values())


@every_full_step
def test_injected_calls_reach_their_targets(steps_of, at_load, name):
    expected = {f"{method} ✓, a field, Personal, System.Int32[][]" for method in ("Switch", "op_Addition")}
    injected = steps_of(at_load)[name].truth["injected"]
    assert {call.replace("MyDocuments", "Personal") for call in injected} == expected


@pytest.mark.parametrize("at_load", ["first_jit", "rejit"])
def test_a_method_is_edited_once_for_all_its_instantiations_and_tiers(steps_of, at_load):
    edits = steps_of(at_load)["start"].seen("edited")
    assert (edits["Generic"], edits[".ctor"], edits["LoopFromStart"]) == (1, 1, 1)


@every_way
def test_a_bad_edit_is_reported_and_not_made(run_of, at_load):
    logged = {line.removeprefix("Subjects.RewrittenMethods.") for line in run_of(at_load).seen("log")}
    refused = {"a method is not rewritten: the runtime refused the ReJIT: E_INVALIDARG (0x80070057)"}
    collectible = {line for line in logged if line.endswith("the runtime has no ReJIT for a collectible assembly")}
    assert logged - collectible == REFUSALS | (set() if at_load else refused)
    assert any(line.startswith("Synchronized() is not rewritten") for line in collectible) == (at_load == "rejit")


def test_choosing_needs_the_events(run_of):
    assert run_of("rejit").seen("without_events") == [
        ["CORPROF_E_INCONSISTENT_WITH_FLAGS", "CORPROF_E_REJIT_NOT_ENABLED"]
    ]


def test_a_bare_rejit_misses_the_calls_that_were_inlined(steps_of):
    """So the other tests do cover inlined and precompiled callers."""
    steps = steps_of("")
    assert steps["unprofiled"].truth["frames"] == ["Inliner", "ChosenInliner"]
    assert steps["bare"].entries() == {}
    assert steps["bare_inlining_on"].entries() == {"Leaf": 1}


def test_reverting_brings_back_the_inlined_code(steps_of):
    steps = steps_of("")
    assert steps["rejit"].truth["frames"] == ["Leaf", "Leaf"]
    for name in ("bare_revert", "revert_all", "rejit_nothing"):
        assert steps[name].entries() == {}
        assert steps[name].truth["frames"] == ["Inliner", "ChosenInliner"]
    assert steps_of("rejit")["revert_all"].entries() == {}


def test_reverting_an_inliner_keeps_the_edit_of_what_it_inlined(steps_of):
    step = steps_of("")["revert_inliner"]
    assert step.entries() == {name: count for name, count in step.truth["calls"].items() if name != "ChosenInliner"}


@pytest.mark.parametrize("at_load", ["first_jit", "rejit"])
def test_a_collectible_assembly_is_rewritten_only_at_first_jit_and_unloads(run_of, steps_of, at_load):
    step = steps_of(at_load)["unload"]
    assert step.entries()["Synchronized"] == step.truth["calls"]["Synchronized"] + (at_load == "first_jit")
    assert [name.rpartition("/")[2] for name in run_of(at_load).seen("unloaded")] == ["Subjects.dll"]


def test_each_rejit_is_announced_under_a_new_id(run_of):
    run = run_of("")
    started, finished = run.seen("rejit_started"), run.seen("rejit_finished")
    assert [each["step"] for each in started] == ["bare_inlining_on", "bare_inlining_off", "rejit", "rejit_leaf"][
        : len(started)
    ]
    ids = [each["id"] for each in started]
    assert len(set(ids)) == len(ids) >= 3
    assert [(each["id"], each["status"]) for each in finished] == [(each, "S_OK") for each in ids]
    assert set(finished[-1]["ids"]) >= set(ids)
    assert run.seen("reverted") == [["S_OK"] * 3]


def test_codegen_flags_reach_the_jit(run_of):
    assert set(run_of("").seen("inlined_in")) & {"bare_inlining_on", "bare_inlining_off"} == {"bare_inlining_on"}

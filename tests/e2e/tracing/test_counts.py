"""Calls in a trace, against the program's own counters."""

import json

import pytest
from trace_checks import assert_counts_equal, calls_in, plain

from testbed.programs import MONO, NEWEST, RUNTIMES, single_file_traced
from testbed.tracing import trace_by_attach, trace_by_launch

SHAPES = "Traced.Shapes."


@pytest.fixture(scope="session")
def shapes(shared_workspace, any_runtime, trace):
    return trace(shared_workspace, any_runtime.traced("Shapes"), "--small")


@pytest.fixture(scope="session")
def untraced_sum(output_alone, any_runtime):
    return json.loads(output_alone(*any_runtime.traced("Shapes").command))["result"]["sum"]


def paths_to(run, method):
    stacks = run.recording.stacks(by="calls").ending_in(f"{SHAPES}{method}(")
    return {" ".join(plain(name).removeprefix(SHAPES) for name in stack): stacks.values[stack] for stack in stacks}


def test_every_shape_of_method_is_counted_exactly_and_gives_the_same_result(shapes, untraced_sum):
    assert_counts_equal(shapes, SHAPES)
    assert shapes.truth["sum"] == untraced_sum


def test_the_tree_is_at_the_right_depth_after_an_exception(shapes):
    assert paths_to(shapes, "AfterThrow") == {"Run AfterThrow": 20}
    assert paths_to(shapes, "InCatch") == {"Run Catch InCatch": 20}
    assert paths_to(shapes, "InFinally") == {"Run Finally InFinally": 20}
    # A filter runs before the frames that threw are left.
    assert paths_to(shapes, "InFilter") == {"Run Filter Throw Throw Throw InFilter": 20}


def test_recursion_has_a_path_for_each_depth(shapes):
    assert paths_to(shapes, "Ping") == {"Run" + " Pong Ping" * depth: 1 for depth in range(1, 6)}


def test_instantiations_are_one_method_and_a_state_machine_is_its_source(shapes):
    names = [name for name in shapes.recording.calls() if ".Echo" in name or "StepAsync" in name]
    names = [name for name in names if ".SetStateMachine(" not in name]  # only Mono's framework calls it
    assert sorted(names) == [f"{SHAPES}Echo<T>(T)", f"{SHAPES}StepAsync(int)"]
    assert paths_to(shapes, "InIterator") == {"Run Enumerate Numbers InIterator": 7}
    assert all(path.endswith("StepAsync AfterAwait") for path in paths_to(shapes, "AfterAwait"))


def test_each_thread_has_its_own_tree(shapes):
    threads = shapes.recording.json("report", "--threads", "--focus", "*.OnThread")["threads"]
    assert {thread["name"]: thread["calls"] for thread in threads} == {f"counter {n}": 2000 for n in range(24)}


@pytest.mark.parametrize("any_runtime", RUNTIMES, indirect=True, ids=str)  # Mono's IL is left as it is
def test_stack_traces_keep_their_lines(shapes):
    true, seen = zip(*shapes.truth["lines"])
    assert seen == true


def test_counting_alone_gives_the_same_counts(workspace, trace):
    run = trace(workspace, NEWEST.traced("Shapes"), "--small", "--count-only")
    assert_counts_equal(run, SHAPES)
    assert run.recording.json("info")["metrics"] == ["calls"]


def test_a_precompiled_single_file_is_counted_without_its_framework(workspace, trace):
    app = single_file_traced("Shapes")
    run = trace(workspace, app, "--small")
    assert_counts_equal(run, SHAPES)
    assert [name for name in run.recording.calls() if name.startswith("System.")] == []


def test_dynamic_methods_and_expression_trees_are_counted(workspace, output_alone, any_runtime, trace):
    program = any_runtime.traced("Emitted")
    run = trace(workspace, program, "--small")
    seen = run.recording.calls() | calls_in(run, "Traced.Emitted.")
    assert {name: seen.get(name) for name in run.truth["counts"]} == run.truth["counts"]
    assert run.truth["results"] == json.loads(output_alone(*program.command))["result"]["results"]
    stacks = run.recording.stacks(by="calls")
    assert [stack[-2] for stack in stacks.ending_in("Traced.Emitted.Callee")] == ["größer guarded"]
    assert [len(stack) for stack in stacks.ending_in("Traced.Emitted.AfterThrow")] == [2]
    if any_runtime is MONO:
        assert seen["tail"] == 6
    else:
        assert "Left alone, 1 with a tail call or jmp: tail." in run.messages


def test_dynamic_methods_follow_the_same_rules(workspace, any_runtime):
    run = trace_by_launch(workspace, any_runtime.traced("Emitted"), "--include", "tr*", "--include", "raw")
    assert run.recording.calls() == {"tree": 6, "raw": 6}


def test_a_collectible_assembly_is_traced_from_launch_and_reported_after_attach(workspace, runtime):
    options = ("--include", "*.InCopy")
    launched = trace_by_launch(workspace, runtime.traced("Emitted"), *options)
    assert launched.recording.calls() == {"Traced.Emitted.InCopy(int)": 4}
    attached = trace_by_attach(workspace, runtime.traced("Emitted"), *options)
    assert "in collectible assemblies (trace those from launch): Traced.Emitted.InCopy(int)" in attached.messages


def test_new_paths_past_the_cap_fold_into_truncated(workspace):
    run = trace_by_launch(
        workspace, NEWEST.traced("Branching"), "--small", "--include", "*.Branching.*", "--max-paths", 100
    )
    stacks = run.recording.stacks(by="calls")
    assert stacks.total == sum(run.truth["counts"].values()) + 1
    assert len(stacks.values) < 200
    assert stacks.through("[truncated]").total == stacks.ending_in("[truncated]").total > 8000
    assert "After 100 call paths, new ones were folded into [truncated]" in run.messages

"""Which methods a trace takes, and what it says of the others."""

import pytest
from trace_checks import calls_in

from error_checks import assert_error
from testbed.programs import NEWEST, single_file_traced
from testbed.tracing import start_tracer, trace_by_launch

CHOICES = "Traced.Choices."


def facts_of(run):
    [process] = run.recording.json("info")["processes"]
    return process["trace"] | {skipped["reason"]: skipped["count"] for skipped in process["trace"]["skipped"]}


def test_by_default_the_applications_larger_methods_are_traced(workspace, any_runtime, trace):
    run = trace(workspace, any_runtime.traced("Choices"))
    assert calls_in(run, CHOICES) == {"Run": 1, "Looping": 3, "Long": 3, "SmallAsync": 3, "InSection": 1}
    assert calls_in(run, "System.") == calls_in(run, "ClrScope.") == {}


def test_small_takes_all_but_what_opted_out(workspace):
    run = trace_by_launch(workspace, NEWEST.traced("Choices"), "--small", "--include", f"{CHOICES}*")
    assert calls_in(run, CHOICES) == {"Run": 1, "closure..ctor": 3} | run.truth["counts"]
    # OptedOut with its lambda and local function, two async methods and their state machines, Minor and Nested.
    assert facts_of(run)["dont_trace"] >= 11


def test_the_summary_counts_what_was_traced_and_skipped_and_why(workspace):
    options = ("--include", f"{CHOICES}L*", "--include", f"{CHOICES}Sm*l", "--exclude", "*.Long")
    run = trace_by_launch(workspace, NEWEST.traced("Choices"), *options)
    assert calls_in(run, CHOICES) == {"Looping": 3}
    assert "Traced 1 method, and skipped 2: 1 too small (--small traces them), 1 excluded." in run.messages
    assert "note:" not in run.messages
    facts = facts_of(run)
    assert (facts["traced"], facts["small"], facts["excluded"], facts["calls"]) == (1, 1, 1, 3)


def test_a_method_that_is_named_exactly_is_traced_even_if_small_precompiled_or_inlined(workspace, any_runtime, trace):
    names = (f"{CHOICES}Small", "System.Uri.EscapeDataString", f"{CHOICES}OptedOut")
    run = trace(workspace, any_runtime.traced("Choices"), *(part for name in names for part in ("--include", name)))
    assert run.recording.calls() == {f"{CHOICES}Small(int)": 3, "System.Uri.EscapeDataString(string)": 3}


def test_a_method_that_another_modules_precompiled_code_inlined_is_counted(workspace, trace):
    app = single_file_traced("Choices")
    run = trace(workspace, app, "--include", "System.Version.get_MinorRevision")
    assert run.recording.calls() == {"System.Version.get_MinorRevision()": 2}


def test_a_method_of_the_core_library_is_counted(workspace, any_runtime, trace):
    run = trace(
        workspace,
        any_runtime.traced("Timing"),
        "--include",
        "Traced.Timing.*",
        "--include",
        "System.Threading.Thread.Sleep",
        "--small",
    )
    assert run.recording.calls("--focus", "*.Asleep")["System.Threading.Thread.Sleep(int)"] == 10


def test_a_pattern_that_matches_nothing_is_named(workspace):
    run = trace_by_launch(workspace, NEWEST.traced("Choices"), "--include", "Choices.Run", "--exclude", "*[x]*")
    assert "--include Choices.Run matched nothing. A GLOB must match all of" in run.messages
    assert "--exclude '*[x]*' matched nothing." in run.messages
    assert "No traced method was called." in run.messages


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--include", ""], "--include"),
        (["--max-paths", "0"], "'0' is not a number of call paths"),
        (["--max-paths", "50000001"], "is not a number of call paths"),
        (["-d", "soon"], "soon"),
    ],
)
def test_wrong_options_start_nothing(workspace, options, cause):
    tracer = start_tracer(workspace, *options, "--", "touch", "started")
    assert_error(tracer.process, "GLOB" if cause == "--include" else cause, code=2)
    assert not (workspace.folder / "started").exists()

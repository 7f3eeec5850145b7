"""Threads, suspensions and crossings into native code, against the program's own ids and counters."""

import pytest

FOR_GC, FOR_PROFILER = 1, 9


@pytest.fixture
def run(profiled, runtime):
    return profiled(runtime, "threading", "Threading")


def phase(run, number):
    pauses = run.seen("pause")
    return pauses[pauses.index(number) + 1 : pauses.index(number + 1)]


def test_a_thread_is_created_named_and_destroyed(run):
    [worker] = run.seen("worker")
    story = [event for thread, event in run.seen("thread") if thread == worker["id"]]
    story = [event for event in story if event not in ("suspended", "resumed")]
    assert story[:5] == ["created", *run.truth("worker"), "Zähler 😀", "", "destroyed"]


@pytest.mark.parametrize("name", ["worker", "main"])
def test_a_thread_is_described(run, name):
    [seen] = run.seen(name)
    assert [seen["os_thread"]] == run.truth(name)
    assert (seen["has_handle"], seen["domain"], seen["context_is_domain"]) == (True, "clrhost", True)
    assert {seen["id"], run.seen("main")[0]["id"]} <= set(seen["living"])
    assert seen["native"] == ["S_OK", "CORPROF_E_NOT_MANAGED_THREAD"]


def test_a_thread_that_has_ended_is_not_listed(run):
    assert run.seen("worker")[0]["id"] not in run.seen("main")[0]["living"]


def test_a_collection_suspends_the_program(run):
    assert phase(run, 1) == [["suspending", FOR_GC], "suspended", "resuming", "resumed"]
    story = [event for thread, event in run.seen("thread") if thread == run.seen("main")[0]["id"]]
    assert story.count("suspended") == story.count("resumed") > 0


def test_a_suspended_program_stands_still(run):
    assert phase(run, 2) == [["suspending", FOR_PROFILER], "suspended", "resuming", "resumed"]
    [held], [final] = run.seen("held"), run.truth("count")
    before, after = held["counts"]
    assert 0 < before == after < final
    assert (held["early"], held["again"]) == ("CORPROF_E_UNSUPPORTED_CALL_SEQUENCE", "CORPROF_E_SUSPENSION_IN_PROGRESS")


def test_each_crossing_is_announced(run):
    [true] = run.truth("sorted")
    comparison = [["to managed", true["compare"], "call"], ["to native", true["compare"], "return"]]
    assert true["comparisons"] >= 3
    assert run.seen("crossing") == [
        ["to native", true["sort"], "call"],
        *comparison * true["comparisons"],
        ["to managed", true["sort"], "return"],
    ]

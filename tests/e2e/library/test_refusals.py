"""What the runtime cannot give is an error, and a profiler's own failure leaves the program running."""

import pytest

ACCESS_DENIED = 0x80070005
INLINING_AND_OPTIMIZATIONS = 0x600000


@pytest.fixture
def demanded(profiled, runtime):
    return profiled(runtime, "demanding", "Bystander")


def failures(run, when):
    return {call: status for call, status in run.seen(when) if status != "S_OK"}


def test_an_empty_id_is_an_error(demanded):
    assert len(failures(demanded, "none")) == len(demanded.seen("none")) > 50


def test_calls_without_an_id_work_once_the_runtime_has_started(demanded, profiled, runtime):
    attached = profiled(runtime, "demanding", "Bystander", attach=True)
    assert len(demanded.seen("late")) == len(attached.seen("attached")) == 10
    assert failures(demanded, "late") == {}
    # The runtime keeps the bounds only for a profiler that follows collections.
    assert failures(attached, "attached") == {"get_generation_bounds()": "E_FAIL"}


def test_calls_that_come_too_early_are_errors(demanded):
    assert set(failures(demanded, "early")) == {"get_generation_bounds()", "force_gc()", "suspend_runtime()"}
    assert len(demanded.seen("first module")) == 10 and failures(demanded, "first module") == {}


def test_retired_calls_are_not_implemented(demanded):
    assert {status for _, status in demanded.seen("retired")} == {"E_NOTIMPL"}


def test_masks_are_read_back(demanded):
    assert demanded.seen("masks") == [[0x80, 0x80, 0x10]]


def test_the_groups_of_flags_are_those_that_the_runtime_accepts(demanded, profiled, runtime):
    [[accepted, declared]] = demanded.seen("mutable")
    newly_mutable = INLINING_AND_OPTIMIZATIONS if runtime.major_version >= 10 else 0
    assert accepted == declared | newly_mutable
    for run in (profiled(runtime, "demanding", "Bystander", attach=True), profiled(runtime, "notified", "Bystander")):
        [[low, declared_low, high, declared_high]] = run.seen("allowed")
        assert (low, high) == (declared_low | newly_mutable, declared_high)


def test_an_exception_in_a_callback_is_logged_and_the_program_runs_on(profiled, runtime):
    run = profiled(runtime, "throws in callbacks", "Bystander", expects_log=True)
    assert run.truth("collections") == [1]
    first, second = run.seen("log")
    assert "garbage_collection_started" in first
    assert "object_references" in second and "no room for objects" in second


def test_the_code_of_an_exception_reaches_the_tool_that_attaches(start_subject, runtime):
    run = start_subject(runtime, "throws in callbacks", "Bystander", attach=True)
    run.process.wait_for_line("attach")
    assert run.attach() == ACCESS_DENIED
    [line] = run.finish(expects_log=True).seen("log")
    assert "opening the log: E_ACCESSDENIED" in line
    assert run.truth("collections") == [1]


def test_a_profiler_can_refuse_an_older_runtime(profiled, runtime):
    is_too_old = runtime.major_version == 8
    run = profiled(runtime, "needs net9", "Bystander", expects_log=is_too_old)
    assert run.seen("life")[:1] == ["destroyed" if is_too_old else "initialized"]
    assert ["ICorProfilerInfo15" in line for line in run.seen("log")] == [True] * is_too_old
    assert run.truth("collections") == [1]

"""Attach and detach, against the process's memory map and the subject's own EventSource."""

from pathlib import Path

import pytest

from testbed import layout
from testbed.waiting import wait_until

ALREADY_ACTIVE = 0x8013136A
CANCELLED = 0x80131375
FAILURES = 20


def is_mapped(run):
    assert run.process.running, run.process
    return layout.TEST_PROFILERS.name in Path(f"/proc/{run.process.pid}/maps").read_text()


def await_unmapping(run):
    wait_until(lambda: not is_mapped(run), "the library to be unmapped")


def attach(run, plan):
    """The runtime frees its slot just after it unloads the library."""
    return wait_until(lambda: [code] if (code := run.attach(plan.encode())) != ALREADY_ACTIVE else [], "the slot")[0]


def has_session(run, line):
    """The subject answers once its worker has done another round."""
    run.process.send(f"{line}\n")
    return wait_until(lambda: run.truth(line), f"an answer to '{line}'")[0]["has_session"]


def whole_visit(plan):
    """The 1 counts the visits that the library's static data remembers."""
    return [[plan, 1], "detached", "destroyed"]


def test_a_profiler_leaves_and_comes_again_while_the_program_runs_on(start_subject, runtime):
    run = start_subject(runtime, "visitor", "Host", PLAN="leave at start-up")
    await_unmapping(run)

    for visit in (1, 2):
        assert attach(run, "work") == 0
        wait_until(lambda: len(run.seen("working")) == 2 * visit, "callbacks and snapshots")
        assert is_mapped(run)
        assert has_session(run, f"during {visit}")
        has_session(run, "send it away")
        await_unmapping(run)
        assert not has_session(run, f"after {visit}")

    # The runtime unloads the library at once, while the thread that stopped the session may still be exiting.
    for _ in range(FAILURES):
        assert attach(run, "fail") == CANCELLED
        await_unmapping(run)
    assert not has_session(run, "after the failures")

    assert attach(run, "leave for a notification-only one") == 0
    await_unmapping(run)
    assert run.seen("step") == [
        *whole_visit("leave at start-up"),
        *whole_visit("work") * 2,
        *[["fail", 1], "destroyed"] * FAILURES,
        *whole_visit("leave for a notification-only one"),
    ]

    assert attach(run, "hear the refusal") == 0
    [reason] = wait_until(lambda: run.seen("refusal"), "a refusal")
    assert "a main profiler has left this process" in reason
    assert not has_session(run, "at the end")
    run.finish()


def test_a_notification_only_profiler_leaves_too(start_subject, runtime):
    run = start_subject(runtime, "visitor", "Host", attach=True, NOTIFICATION_ONLY="1")
    assert attach(run, "leave") == 0
    await_unmapping(run)
    assert not has_session(run, "after")
    assert run.finish().seen("step") == whole_visit("leave")
    assert run.seen("attach complete") == [True]


def test_a_failed_start_takes_its_session_with_it(start_subject, runtime):
    run = start_subject(runtime, "visitor", "Host", PLAN="fail")
    assert not is_mapped(run)
    assert not has_session(run, "after")
    run.finish()


@pytest.mark.parametrize(("plan", "cause"), [("see allocations", "only at start-up"), ("set a hook", "has set hooks")])
def test_a_refusal_is_logged_with_its_cause(start_subject, runtime, plan, cause):
    run = start_subject(runtime, "visitor", "Host", PLAN=plan)
    [line] = wait_until(lambda: run.seen("log"), "a refusal")
    assert line.startswith("the profiler cannot detach: ") and cause in line
    assert is_mapped(run)
    assert run.attach(b"work") == ALREADY_ACTIVE
    run.finish(expects_log=True)

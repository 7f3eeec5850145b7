"""The program never crashes, hangs or behaves differently for being recorded."""

import signal

import pytest

from checks import MILLISECOND, assert_unharmed, let_work
from testbed import layout
from testbed.programs import NEWEST
from testbed.recording import attach, record_by_attach, record_by_launch, start_recorder

ACTIVITIES = ["DereferenceNull", "LoadLibrary", "Allocate", "Collect", "Recurse", "CompileExpression", "UnloadPlugin"]


def test_chaos_at_4000_hz_is_unharmed(workspace, runtime, record):
    run = record(workspace, runtime.scenario("chaos", seconds=3), "--rate", 4000)
    assert_unharmed(run.truth)
    stacks = run.recording.stacks()
    assert stacks.share_rooted() > 0.95
    assert [name for name in ACTIVITIES if not stacks.through(f"Scenarios.Chaos.{name}(").total] == []


def test_a_thread_at_the_end_of_its_stack_is_unharmed(workspace, runtime):
    run = record_by_launch(workspace, runtime.scenario("stack-end"), "--rate", 4000)
    assert run.truth["rounds"] == 180
    assert run.recording.stacks().through("libscenarios.so!scenarios_spin_at_stack_end").total > 0


def test_a_stack_overflow_keeps_its_trace(workspace, runtime):
    command = ("prlimit", "--core=0", *runtime.scenario("stack-end", overflow=1).command)
    recorder = start_recorder(workspace, "--rate", 4000, "--", *command)
    assert recorder.process.wait() == 128 + signal.SIGABRT
    assert "Stack overflow" in recorder.process.stderr and "at Scenarios.StackEnd.Descend()" in recorder.process.stderr


def test_chaos_is_unharmed_without_perf_events(workspace):
    program = NEWEST.scenario("chaos", seconds=2).under(layout.FORBID_PERF, "kill")
    assert_unharmed(record_by_launch(workspace, program, "--rate", 4000).truth)


def test_chaos_is_unharmed_by_recordings_that_come_and_go(workspace, runtime):
    program = runtime.scenario("chaos")
    target = program.start(workspace)
    for _ in range(5):
        recorder = attach(workspace, target.pid, "--rate", 4000)
        let_work(target.pid, 200 * MILLISECOND)
        recorder.stop()
    assert_unharmed(program.finish(target))


@pytest.mark.parametrize("taken", ["SIGURG", "SIGPROF"])
def test_a_signal_that_the_program_handles_is_left_to_it(workspace, taken):
    run = record_by_attach(workspace, NEWEST.scenario("signals", early=taken, seconds=1))
    assert run.truth["handlers"] == {taken: {"stray": 0, "works": True}}
    seen = run.recording.stacks().through("Scenarios.Signals.BeforeReplacing(").total
    assert seen == pytest.approx(run.truth["before_ns"], rel=0.2)


@pytest.mark.parametrize("taken", ["SIGURG", "SIGPROF"])
def test_sampling_goes_on_after_the_program_replaces_a_handler(workspace, taken):
    run = record_by_launch(workspace, NEWEST.scenario("signals", late=taken, seconds=2.5))
    assert run.truth["handlers"][taken]["works"]
    assert run.recording.stacks().through("Scenarios.Signals.AfterReplacing(").total > run.truth["after_ns"] / 2


def test_a_program_that_takes_both_signals_is_unharmed_and_the_user_is_told(workspace):
    run = record_by_launch(workspace, NEWEST.scenario("signals", late="SIGURG,SIGPROF", seconds=1.5))
    assert all(handler["works"] for handler in run.truth["handlers"].values())
    assert run.recording.stacks().through("Scenarios.Signals.BeforeReplacing(").total > 0
    assert "SIGPROF" in run.messages or "signal" in run.messages

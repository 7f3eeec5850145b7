"""Assertions that several files of tests make."""

import os
import signal

import pytest

from testbed import procfs
from testbed.isolation import can_isolate
from testbed.programs import Measurements
from testbed.recording import Run
from testbed.stacks import Stacks
from testbed.waiting import wait_until

MILLISECOND = 1_000_000
SECOND = 1_000_000_000
WORK = "Scenarios.Steady.Work("

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can start processes as two users")
needs_namespaces = pytest.mark.skipif(not can_isolate(), reason="this system forbids user namespaces")
needs_perf_events = pytest.mark.skipif(
    not procfs.perf_events_allowed(privileged=os.geteuid() == 0), reason="this system forbids perf events"
)
each_stop_signal = pytest.mark.parametrize("stop_signal", [signal.SIGINT, signal.SIGTERM], ids=["SIGINT", "SIGTERM"])


def assert_saw_steady_work(stacks: Stacks, cpu_ns: int) -> None:
    assert stacks.through(WORK).total == pytest.approx(cpu_ns, rel=0.15, abs=40 * MILLISECOND), stacks


def assert_phases_match(run: Run) -> None:
    """For the `phases` scenario."""
    truth = run.truth["phases"]
    stacks = run.recording.stacks()
    seen = {phase: stacks.through(f"Scenarios.Phases.{phase}(").total for phase in truth}
    assert sum(seen.values()) == pytest.approx(sum(truth.values()), rel=0.08)
    assert _shares(seen) == pytest.approx(_shares(truth), abs=0.05)
    assert stacks.through("Scenarios.Worker.SleepForEver(").total <= 10 * MILLISECOND

    kernel = run.recording.stacks(by="kernel").through("Scenarios.Phases.")
    user = run.recording.stacks(by="user").through("Scenarios.Phases.")
    assert user.total + kernel.total == stacks.through("Scenarios.Phases.").total
    true_kernel_share = run.truth["kernel_ns"] / (run.truth["kernel_ns"] + run.truth["user_ns"])
    assert kernel.total / (user.total + kernel.total) == pytest.approx(true_kernel_share, abs=0.07)
    assert kernel.share_through("Scenarios.Phases.SystemCalls(") > 0.85
    assert kernel.ending_in("[kernel]").total == kernel.total
    assert not user.through("[kernel]").total


def _shares(values: dict[str, int]) -> dict[str, float]:
    return {name: value / sum(values.values()) for name, value in values.items()}


def assert_unharmed(truth: Measurements) -> None:
    """For the `chaos` scenario."""
    assert truth["wrong"] == dict.fromkeys(truth["rounds"], 0)
    assert truth["waits"]["calls"] > 0
    assert (truth["waits"]["interrupted"], truth["waits"]["early"]) == (0, 0)


def let_work(pid: int, cpu_ns: int) -> None:
    """Waits by the program's CPU time, so that a busy machine gives as many samples as an idle one."""

    def used() -> int:
        assert procfs.is_alive(pid), "the program died"
        return procfs.cpu_ns(pid) - procfs.agent_cpu_ns(pid)

    goal = used() + cpu_ns
    wait_until(lambda: used() >= goal, f"{pid} to use {cpu_ns} ns of CPU")


def assert_goes_inert(pid: int) -> None:
    try:
        wait_until(lambda: not procfs.sampling_traces(pid), "the agent to stop", seconds=20)
    except TimeoutError:
        pytest.fail(f"left behind in {pid}: {procfs.sampling_traces(pid)}")

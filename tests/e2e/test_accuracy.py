"""CPU time goes where the program's own clocks say that it went. Benchmarks hold the tight figures."""

import pytest

from checks import MILLISECOND, SECOND, WORK, assert_phases_match, assert_saw_steady_work, needs_perf_events
from event_checks import by_site
from testbed import layout, procfs
from testbed.programs import NEWEST
from testbed.recording import record_by_attach, record_by_launch


def test_shares_match_the_threads_cpu_clock(workspace, runtime, record):
    assert_phases_match(record(workspace, runtime.scenario("phases", seconds=2.5)))


def test_a_plain_user_gets_true_shares_and_kernel_time(plain_workspace, public_runtimes, runtime):
    assert_phases_match(record_by_attach(plain_workspace, public_runtimes[runtime].scenario("phases", seconds=2.5)))


@pytest.mark.parametrize("verdict", ["refuse", "kill"])
def test_without_perf_events_it_stays_accurate_and_says_so(workspace, record, verdict):
    run = record(workspace, NEWEST.scenario("phases", seconds=3).under(layout.FORBID_PERF, verdict))
    assert_phases_match(run)
    assert "perf events" in run.messages
    assert "perf events" in run.recording.text("info")


def test_the_timer_alone_is_accurate(workspace, runtime):
    assert_phases_match(record_by_attach(workspace, runtime.scenario("phases", seconds=3), "--clock", "timer"))


def test_perf_events_that_are_tried_and_refused_give_way_to_the_timer(workspace):
    program = NEWEST.scenario("steady", seconds=0.5).under(layout.FORBID_PERF, "refuse")
    run = record_by_attach(workspace, program, "--clock", "perf")
    assert "perf events" in run.messages
    assert [process["clock"] for process in run.recording.json("info")["processes"]] == ["timer"]
    assert_saw_steady_work(run.recording.stacks(), run.truth["cpu_ns"])


def rate_in_user_code(run):
    return run.recording.stacks(by="samples").through(WORK).total / (run.truth["cpu_ns"] / SECOND)


@needs_perf_events
@pytest.mark.parametrize("options, rate", [((), 1000), (("--rate", 100), 100), (("--rate", 4000), 4000)])
def test_user_code_gets_the_rate_asked_for(workspace, options, rate):
    run = record_by_launch(workspace, NEWEST.scenario("steady", seconds=1), *options)
    assert rate_in_user_code(run) == pytest.approx(rate, rel=0.2)
    assert "perf events" not in run.messages


@needs_perf_events
@pytest.mark.parametrize("clock", ["auto", "perf"])
def test_a_thread_has_ticks_alone_while_it_switches_very_often(workspace, clock):
    run = record_by_attach(workspace, NEWEST.symptom("Switching"), "--clock", clock, "--rate", 4000)
    truth = run.truth["result"]
    assert by_site(run.recording.stacks(), "Switching", truth) == pytest.approx(truth, rel=0.1)
    samples = by_site(run.recording.stacks(by="samples"), "Switching", truth)
    restless_hz, calm_hz = (samples[site] / (truth[site] / SECOND) for site in ("Restless", "Calm"))
    assert calm_hz > 2500 and (restless_hz < 1500) == (clock == "auto")
    assert ("switch very often" in run.messages) == (clock == "auto")


def test_a_plain_user_gets_the_full_rate_or_is_told_why_not(plain_workspace, public_runtimes):
    run = record_by_launch(plain_workspace, public_runtimes[NEWEST].scenario("steady", seconds=1))
    if procfs.perf_events_allowed(privileged=False):
        assert rate_in_user_code(run) == pytest.approx(1000, rel=0.2)
    else:
        assert "perf events" in run.messages


def test_the_total_is_the_processs_cpu_time_with_busy_and_idle_threads(workspace):
    run = record_by_attach(workspace, NEWEST.scenario("throughput", seconds=1.5))
    stacks = run.recording.stacks()
    assert stacks.total == pytest.approx(run.truth["user_ns"] + run.truth["kernel_ns"], rel=0.12)
    assert stacks.through("Scenarios.Worker.SleepForEver(").total <= 10 * MILLISECOND
    working = stacks.through("Scenarios.Burn.Steps(")
    assert {stack.count("Scenarios.Throughput.Descend(int)") for stack in working} == {60}

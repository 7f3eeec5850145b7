"""The periods of a continuous recording add up to what the program counted itself, and each stands alone."""

import re
import signal
from dataclasses import dataclass

import pytest

from checks import MILLISECOND, SECOND, WORK, assert_goes_inert, assert_saw_steady_work, each_stop_signal, let_work
from testbed import procfs
from testbed.periods import Periods, records_in
from testbed.programs import MONO, NEWEST, RUNTIMES
from testbed.waiting import wait_until

# So few definitions that the agent starts its numbering again several times a period, as it would over months.
RENEWING = ("--max-definitions", 40)


@dataclass
class Series:
    periods: Periods
    truth: dict
    parts: list
    is_coreclr: bool


@pytest.fixture(
    scope="module",
    params=[
        (RUNTIMES[0], "attach", RENEWING),
        (RUNTIMES[1], "launch", ()),
        (NEWEST, "launch", RENEWING),
        (MONO, "attach", ()),
        (MONO, "launch", RENEWING),
    ],
    ids=lambda each: f"{each[0]}-{each[1]}" + ("-renewing" if each[2] else ""),
)
def series(request, shared_workspace):
    runtime, way, options = request.param
    program = runtime.symptom("Seasons", rounds=40)
    options = ("-e", "all", "--async", *options)
    if way == "launch":
        periods = Periods.start(shared_workspace, "200ms", *options, "--", *program.command).finish()
        truth = program.measurements(periods.process)
    else:
        target = program.gated().start(shared_workspace)
        periods = Periods.start(shared_workspace, "200ms", *options, "-p", target.pid).wait_for_more()
        target.send("go\n")
        truth = program.finish(target)
        periods.finish()
    return Series(periods, truth["result"], [part for [part] in periods.processes()], runtime is not MONO)


def test_periods_follow_each_other_without_a_gap(series):
    parts = series.parts
    assert [part["period"] for part in parts] == list(range(1, len(parts) + 1))
    assert len(parts) >= 4
    for part, following in zip(parts, parts[1:]):
        assert following["start_unix_ns"] == pytest.approx(part["start_unix_ns"] + part["duration_ns"], abs=5e6, rel=0)
    assert all(part["ended"] and part["requested_hz"] == 100 for part in parts)
    assert not [loss for part in parts for loss in part["losses"] if loss["samples"]]
    for file in series.periods.folder.iterdir():
        assert re.fullmatch(r"\d{8}T\d{6}\.\d{3}Z-Symptoms-\d+\.clrscope", file.name)


def test_info_on_the_folder_tells_of_one_process(series):
    whole = series.periods.merged.json("info")
    [process] = whole["processes"]
    assert whole["file"] == str(series.periods.folder)
    assert process["cpu_ns"] == sum(part["cpu_ns"] for part in series.parts)


def test_cpu_time_is_neither_lost_nor_doubled(series):
    stacks = series.periods.merged.stacks()
    assert stacks.total == sum(part["cpu_ns"] for part in series.parts)
    assert stacks.through("Symptoms.Seasons.Work(").total == pytest.approx(series.truth["cpu_ns"], rel=0.25)
    lost_ns = sum(loss["cpu_ns"] for part in series.parts for loss in part["losses"])
    assert stacks.total + lost_ns == pytest.approx(sum(part["program_cpu_ns"] for part in series.parts), rel=0.05)
    assert stacks.share_rooted() > 0.6


def test_each_exception_is_in_one_period_under_its_own_names(series):
    stacks = series.periods.merged.stacks(by="exception").ending_in("[Symptoms.SpilledException]")
    assert stacks.total == series.truth["thrown"]
    visits = {stack[-2]: count for stack, count in stacks.values.items() if "Visit" in stack[-2]}
    assert sorted(int(re.search(r"Visit(\d+)", name)[1]) for name in visits) == list(range(series.truth["rounds"]))
    assert set(visits.values()) == {1}
    assert sum(part["totals"]["exception"] > 0 for part in series.parts) >= 3


@pytest.mark.parametrize("metric", ["lock", "wall"])
def test_one_long_wait_is_shared_among_its_periods(series, metric):
    waited = series.periods.merged.stacks(by=metric).through("Symptoms.Seasons.WaitThroughout(")
    assert waited.total == pytest.approx(series.truth["waited_ns"], rel=0.1)
    assert sum(part["totals"]["lock"] > 0 for part in series.parts) >= 3


def test_a_period_has_all_that_is_alive_and_a_merge_counts_it_once(series):
    last_but_one = series.periods.recordings()[-2]
    for recording in (last_but_one, series.periods.merged):
        kept = recording.stacks(by="heap").through("Symptoms.Seasons.Keep(")
        assert kept.total == pytest.approx(series.truth["kept"], rel=0.1)
    assert not last_but_one.stacks(by="alloc").through("Symptoms.Seasons.Keep(").total


def test_a_late_period_has_its_own_names_and_lines_and_no_others(series):
    busy = [each for each, part in zip(series.periods.recordings(), series.parts) if part["totals"]["exception"] > 8]
    late = busy[-1]
    with_first_visit = [file for file in series.periods.files if b"Visit0" in records_in(file)]
    # Mono has lines only under --debug.
    assert not series.is_coreclr or "Seasons.cs:" in late.text(
        "report", "--by", "exception", "--lines", "Symptoms.Seasons.Run"
    )
    assert "libc.so.6!__libc_start_main" in late.stacks(by="exception").names
    assert 1 <= len(with_first_visit) <= 2 and late.path not in with_first_visit


def test_merged_periods_are_one_process_with_its_awaits(series):
    threads = series.periods.merged.json("report", "--by", "lock", "--threads")["threads"]
    assert [thread["name"] for thread in threads].count("waiter") == 1
    if series.is_coreclr:
        awaited = series.periods.merged.stacks().through("Symptoms.Seasons.Inner(")
        assert awaited.share_through("Symptoms.Seasons.Outer(") > 0.7


@each_stop_signal
def test_a_signal_keeps_the_partial_period(workspace, stop_signal):
    program = NEWEST.scenario("steady", seconds=0.3).gated()
    target = program.start(workspace)
    periods = Periods.start(workspace, "1h", "-p", target.pid, "--rate", 200)
    wait_until(lambda: procfs.timers(target.pid), "the recording to start")
    target.send("go\n")
    truth = program.measurements(target)
    assert periods.files == []
    [[part]] = periods.stop(stop_signal).processes()
    assert part["ended"] and part["requested_hz"] == 200
    assert_saw_steady_work(periods.merged.stacks(), truth["cpu_ns"])
    assert_goes_inert(target.pid)


def test_a_duration_ends_it_and_a_killed_program_leaves_its_last_period(workspace):
    target = NEWEST.scenario("steady").start(workspace)
    for duration, count in (("600ms", 2), ("750ms", 3)):
        parts = [
            part for [part] in Periods.start(workspace, "300ms", "-p", target.pid, "-d", duration).finish().processes()
        ]
        # An agent that gets no processor in time has fewer and longer periods.
        assert len(parts) == count or (len(parts) < count and max(part["duration_ns"] for part in parts) > 0.4 * SECOND)
        assert all(part["ended"] for part in parts)

    periods = Periods.start(workspace, "1h", "-p", target.pid)
    wait_until(lambda: procfs.timers(target.pid), "the recording to start")
    let_work(target.pid, 700 * MILLISECOND)
    target.signal(signal.SIGKILL)
    [[part]] = periods.finish().processes()
    assert not part["ended"] and periods.merged.stacks().through(WORK).total > 0


def test_a_stopped_tool_holds_up_no_program_and_loses_nothing(workspace):
    program = NEWEST.scenario("steady", seconds=0.5).gated()
    target = program.start(workspace)
    periods = Periods.start(workspace, "100ms", "-p", target.pid).wait_for_more()
    periods.process.signal(signal.SIGSTOP)
    target.send("go\n")
    truth = program.measurements(target)
    periods.process.signal(signal.SIGCONT)
    assert_saw_steady_work(periods.stop().merged.stacks(), truth["cpu_ns"])
    assert sum(each.stacks().through(WORK).total > 0 for each in periods.recordings()) >= 2


def test_child_processes_share_their_parents_files(workspace):
    program = NEWEST.scenario("children", count=2, seconds=0.4)
    periods = Periods.start(workspace, "250ms", "--", *program.command).finish()
    truth = program.measurements(periods.process)
    pids = [[part["pid"] for part in parts] for parts in periods.processes()]
    assert all(truth["pid"] in each for each in pids)
    for child in truth["children"]:
        assert sum(child["pid"] in each for each in pids) >= 2
        assert_saw_steady_work(periods.merged.stacks("--process", child["pid"]), child["cpu_ns"])
    compared = workspace.clrscope("diff", periods.files[0], periods.folder).succeed().stdout
    assert f"New: {periods.files[0]} and {len(periods.files) - 1} more" in compared

"""Real time by stack and by thread, against what the program measured of itself."""

import shutil

import pytest

from checks import assert_unharmed
from testbed import layout, procfs
from testbed.programs import MONO, NEWEST, RUNTIMES
from testbed.recording import attach, record_by_attach, record_by_launch
from testbed.waiting import wait_until

MILLISECOND = 1_000_000
LONG_WAITS = ("InMonitorEnter", "InMonitorWait", "InTaskResult", "InSemaphore", "InSocketRead", "InFileRead", "OnPool")
REPEATED_WAITS = ("LongSleep", "TimedLock", "InPoll", "InNanosleep")
CASES = {
    "net8-attach-server-gc": (RUNTIMES[0], record_by_attach, "wall", {"DOTNET_gcServer": "1"}),
    "net9-launch": (RUNTIMES[1], record_by_launch, "cpu,wall", None),
    "net10-attach": (NEWEST, record_by_attach, "cpu,wall", None),
    "mono-attach": (MONO, record_by_attach, "wall", None),
}


def frame(method):
    return f"Symptoms.Waiting.{method}("


def notices_of(recording):
    [process] = recording.json("info")["processes"]
    return " ".join(process["notices"])


@pytest.fixture(scope="module", params=CASES.values(), ids=CASES.keys())
def run(request, shared_workspace):
    runtime, record, events, variables = request.param
    return record(shared_workspace, runtime.symptom("Waiting", ms=5000, unit_ms=50), "-e", events, variables=variables)


@pytest.fixture(scope="module")
def wall(run):
    return run.recording.stacks(by="wall")


@pytest.fixture(scope="module")
def blocked(run):
    return run.recording.stacks(by="blocked")


def test_each_wait_gets_the_time_that_the_program_measured(run, wall):
    spent = run.truth["result"]["spent"]
    found = {method: wall.through(frame(method)).total for method in (*LONG_WAITS, *REPEATED_WAITS)}
    assert found == pytest.approx({method: spent[method] for method in found}, rel=0.05)


def test_waits_are_blocked_and_work_is_not(run, wall, blocked):
    for method in LONG_WAITS:
        assert blocked.through(frame(method)).total > 0.9 * wall.through(frame(method)).total, method
    work = frame("LongWork"), frame("ShortWork")
    assert blocked.through(*work).total < 0.05 * wall.through(*work).total


def test_a_thread_that_runs_and_sleeps_a_millisecond_each_is_split_rightly(run, wall):
    spent, queued = run.truth["result"]["spent"], run.truth["result"]["queued"]
    true_share = spent["ShortSleep"] / (spent["ShortSleep"] + spent["ShortWork"])
    both = wall.through(frame("ShortSleep"), frame("ShortWork"))
    # On a busy machine, the queueing is split between the two by estimate.
    slack = 0.025 + 0.3 * queued["flicker"] / both.total
    assert both.share_through(frame("ShortSleep")) == pytest.approx(true_share, abs=slack)


def test_a_threads_total_is_its_lifetime(run):
    for thread in ("turns", "flicker", "InSemaphore"):
        total = run.recording.stacks("--thread", thread, by="wall").total
        assert total == pytest.approx(run.truth["result"]["lives"][thread], rel=0.05), thread


def test_blocked_stacks_are_whole(blocked):
    for method in (*LONG_WAITS, *REPEATED_WAITS):
        stacks = blocked.through(frame(method))
        assert stacks.share_rooted() == 1, stacks
        for stack in stacks:
            own = [name for name in stack if name.startswith("Symptoms.") and ".lambda#" not in name]
            assert [name.partition("(")[0].rpartition(".")[2] for name in own][-4:].count(method) == 1, stack
            assert any(name.startswith(frame("Measure")) for name in own), stack


def test_a_thread_that_never_runs_shows_its_stack_all_through(run):
    stacks = run.recording.stacks("--thread", "parked", "--from", "1s", "--to", "2s", by="blocked")
    assert stacks.through(frame("Parked")).total == pytest.approx(1000 * MILLISECOND, rel=0.25)


def test_timed_waits_are_neither_cut_short_nor_late(run):
    result = run.truth["result"]
    assert result["timed_waits"] > 6
    assert result["cut_short"] == 0
    # A wait that began again at each look would never end. This much is a busy machine's queue.
    assert result["median_late_ns"] < 10 * MILLISECOND


def test_idle_threads_are_hidden_unless_asked_for(run, blocked):
    # The main thread starts and ends the runtime, and a pool thread may wait for the JIT.
    assert blocked.share_through("Symptoms.") > 0.97, blocked
    everything = run.recording.stacks("--idle", by="blocked")
    assert everything.total - blocked.total > 3 * 5000 * MILLISECOND
    assert everything.through("Symptoms.").total == blocked.through("Symptoms.").total


def test_the_thread_that_looks_is_not_taken_for_the_programs(workspace):
    target = NEWEST.scenario("steady").start(workspace)
    for _ in range(3):
        recorder = attach(workspace, target.pid, "-e", "cpu,wall")
        assert "clrscope-wall" in procfs.thread_names(target.pid) and "dotnet" in procfs.timed_threads(target.pid)
        wait_until(lambda: "clrscope-wall" not in procfs.timed_threads(target.pid), "its timer to go")
        recorder.stop()


def test_a_pause_is_left_out_of_a_long_wait(workspace):
    run = record_by_launch(workspace, NEWEST.symptom("Waiting", ms=1200, pause=600), "-e", "wall")
    spent = run.truth["result"]["spent"]
    found = run.recording.stacks(by="wall").through(frame("InSemaphore")).total
    assert found == pytest.approx(spent["InSemaphore"] - spent["Paused"], abs=100 * MILLISECOND)


def test_two_thousand_idle_threads_all_show_their_stacks(workspace):
    run = record_by_attach(workspace, NEWEST.symptom("Waiting", ms=1000, parked=2000), "-e", "wall")
    [process] = run.recording.json("info")["processes"]
    stacks = run.recording.stacks("--thread", "parked", by="blocked")
    assert stacks.through(frame("Parked")).total == pytest.approx(2000 * process["duration_ns"], rel=0.1)


def test_a_plain_user_gets_stacks_until_the_program_is_not_dumpable(plain_workspace, public_folder, public_runtimes):
    runtime = public_runtimes[NEWEST]
    shutil.copytree(layout.PROGRAMS / "Symptoms", runtime.programs / "Symptoms", dirs_exist_ok=True)
    plain = record_by_launch(plain_workspace, runtime.symptom("Waiting", ms=1000), "-e", "wall")
    assert plain.recording.stacks("--thread", "InSemaphore", by="blocked").share_through(frame("InSemaphore")) > 0.9
    assert "not dumpable" not in notices_of(plain.recording)

    hidden = record_by_launch(plain_workspace, runtime.symptom("Waiting", ms=500, undumpable=1), "-e", "wall")
    stacks = hidden.recording.stacks("--thread", "InSemaphore", by="wall")
    assert stacks.through("[unknown]").total == pytest.approx(hidden.truth["result"]["lives"]["InSemaphore"], rel=0.2)
    assert "not dumpable" in notices_of(hidden.recording)


def test_threads_that_come_and_go_and_code_that_unloads_are_unharmed(workspace):
    # Under a seccomp filter, the agent shares the descriptors of the program.
    program = NEWEST.scenario("chaos", seconds=2).under(layout.FORBID_PERF, "kill")
    run = record_by_launch(workspace, program, "-e", "wall", "--rate", 5000)
    assert_unharmed(run.truth)
    # The recursion goes deeper than a stack is kept.
    stacks = run.recording.stacks("--ignore", "Scenarios.Deep.Recurse", by="blocked")
    assert stacks.through("Scenarios.Chaos.").share_rooted() > 0.98

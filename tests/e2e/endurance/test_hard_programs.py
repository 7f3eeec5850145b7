"""Programs with thousands of threads, that start children, that exit or that compile are unharmed by attaches."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from checks import assert_goes_inert
from testbed import procfs
from testbed.programs import NEWEST, RUNTIMES, Runtime
from testbed.recording import attach, start_recorder
from testbed.tracing import start_tracer
from testbed.waiting import wait_until
from testbed.watching import attach_watcher, calls_in_file
from testbed.workspace import Workspace

TURN = "Symptoms.Crowd.Turn"


def wait_for_lines(process, count):
    goal = process.stdout.count("\n") + count
    wait_until(lambda: process.stdout.count("\n") >= goal or not process.running, "the program to go on")


def test_each_of_2000_threads_is_recorded_traced_and_watched(workspace):
    program = NEWEST.symptom("Crowd")
    target = program.start(workspace)

    def take_turn(number):
        target.send("\n")
        target.wait_for_line(f"turn {number}")

    take_turn(1)
    recorder = attach(workspace, target.pid, "-e", "all")
    assert len(procfs.timers(target.pid)) > 2000
    # The threads' perf events take none of the program's numbers.
    assert len(procfs.open_files(target.pid)) < 200
    take_turn(2)
    threads = recorder.stop().json("report", "--threads", "--by", "wall", "--idle", "--top", 0)["threads"]
    assert {thread["name"] for thread in threads} >= {f"crowd-{number}" for number in range(2000)}

    tracer = start_tracer(workspace, "-p", target.pid, "--include", TURN).wait_for_records()
    take_turn(3)
    assert tracer.stop().calls() == {f"{TURN}(int)": 2000}

    path = workspace.new_path(".json")
    watcher = attach_watcher(workspace, target.pid, TURN, "--json", "--rate", 2000, "--limit", 2000, "-o", path)
    take_turn(4)
    watcher.succeed()
    assert sorted(call["arguments"]["number"] for call in calls_in_file(path)) == list(range(2000))

    attach(workspace, target.pid).process.signal(signal.SIGKILL)
    assert_goes_inert(target.pid)
    assert program.finish(target)["result"] == 4


def test_recordings_leave_no_tables_in_the_arenas_of_malloc(workspace):
    # With more threads than arenas, glibc gives each new thread the next one.
    workspace.environment["MALLOC_ARENA_MAX"] = "12"
    target = NEWEST.scenario("throughput", busy=1, idle=30).start(workspace)
    sizes = []
    for _ in range(12):
        workspace.clrscope("record", "-p", target.pid, "-d", "50ms", "-o", workspace.new_path(".clrscope")).succeed()
        assert_goes_inert(target.pid)
        sizes.append(procfs.anonymous_bytes(target.pid))
    assert sizes[-1] - sizes[0] < 5 << 20


def test_child_processes_inherit_nothing_from_the_agent(workspace, runtime):
    program = runtime.symptom("Spawning")
    target = program.start(workspace)
    for verb, *options in [("record", "-e", "all", "--async", "--rate", 4000), ("trace", "--small")]:
        recorder = start_recorder(workspace, "-p", target.pid, *options, verb=verb).wait_for_records()
        wait_for_lines(target, 4)
        recorder.stop()
    truth = program.finish(target)["result"]
    assert all(part in truth["atFirst"] for part in ("SigBlk:", "SigIgn:", " /proc/self/environ", "\n2\n"))
    assert truth["whenEventsBegan"] > 0
    assert list(truth["inherited"]) == [truth["atFirst"]]


def test_a_tool_waits_for_an_agent_that_is_slow_to_tidy_up_after_a_killed_one(workspace):
    target = NEWEST.symptom("SlowToOpenEvents").start(workspace)
    killed = start_recorder(workspace, "-p", target.pid, "-e", "alloc").process
    target.wait_for_line("opening")
    killed.signal(signal.SIGKILL)
    killed.wait()
    start_recorder(workspace, "-p", target.pid, "-d", "100ms").finish()


def exit_during_attach(runtime, how, command, after_us):
    with Workspace() as workspace:
        target = runtime.symptom("Exiting", how=how).start(workspace)
        path = workspace.new_path(".clrscope")
        tool = workspace.clrscope(*command, "-p", target.pid, "-o", path)
        target.send(f"{after_us}\n")
        assert (target.wait(), target.stderr) == (7, ""), (target, tool, after_us)
        assert tool.wait() == 0 or (tool.wait() == 1 and "error: " in tool.stderr), tool
        if command[0] != "watch" and (path.exists() or tool.wait() == 0):
            workspace.clrscope("info", path).succeed()
        return tool.wait()


EXIT_COMMANDS = [("record",), ("record", "-e", "all", "--async"), ("trace", "--small"), ("watch", "Symptoms.*")]


def test_a_program_may_exit_at_any_moment_of_an_attach():
    # Most steps of an attach are in its first milliseconds, and the first event session takes hundreds.
    trials = [
        (RUNTIMES[step % 3], ("return", "exit")[step // 4 % 2], EXIT_COMMANDS[step % 4], round(2000 * 1.25**step))
        for step in range(24)
    ]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda trial: exit_during_attach(*trial), trials))


@pytest.mark.parametrize("launched", [False, True], ids=["attach", "launch"])
def test_net8_does_not_deadlock_when_it_is_inlining_what_a_trace_wants(workspace, launched):
    program = Runtime(8).symptom("AlwaysInlining")
    if launched:
        target = start_recorder(workspace, "-d", "1s", "--", *program.command).process
        target.wait_for_line("ready")
        [pid] = target.descendants()
        assert_goes_inert(pid)
    else:
        target = program.start(workspace)
        pid = target.pid
    includes = ("--include", "Symptoms.*", "--include", "System.Linq.*")
    for _ in range(4):
        tracer = start_tracer(workspace, "-p", pid, "--small", *includes).wait_for_records()
        wait_for_lines(target, 1)
        tracer.stop()
        wait_for_lines(target, 1)
    assert program.finish(target)["result"]["wrong"] == 0


def test_a_watch_that_ends_as_it_starts_does_not_deny_that_its_method_exists(workspace):
    # There the probes take a tenth of a second at least.
    target = Runtime(8).scenario("steady").start(workspace)
    watcher = workspace.clrscope("watch", "Scenarios.Burn.Steps", "-p", target.pid)
    wait_until(lambda: "Watching" in watcher.stderr, "the watch to start")
    watcher.signal(signal.SIGINT)
    assert watcher.wait() == 0 or "ended before the probes were in" in watcher.stderr, watcher

"""Allocations, live objects, exceptions and lock waits, against what the program counted itself."""

import signal

import pytest

from event_checks import by_site
from testbed import layout, procfs
from testbed.programs import MONO, NEWEST, RUNTIMES
from testbed.recording import Recording, attach, record_by_attach

EVENTS = ("-e", "alloc,heap,exception,lock")
MB = 1 << 20


@pytest.fixture(scope="module")
def run(shared_workspace, any_runtime, record):
    # Before .NET 10 the runtime samples at fixed steps, which a strict pattern can keep step with.
    program = any_runtime.symptom("Events", shuffled=int(any_runtime.major_version in (8, 9)))
    return record(shared_workspace, program, *EVENTS)


def test_allocated_bytes_match_for_small_and_large_objects(run):
    truth = run.truth["result"]["allocated"]
    stacks = run.recording.stacks(by="alloc")
    assert by_site(stacks, "Allocating", truth) == pytest.approx(truth, rel=0.1)
    leaves = {stack[-2:] for stack in stacks.through("Symptoms.Allocating.Boxes(")}
    assert ("Symptoms.Allocating.Boxes(int)", "[Symptoms.Box<System.Int32>]") in leaves
    assert stacks.share_rooted() > 0.99


def test_objects_just_under_the_step_of_net8_keep_their_bytes(workspace):
    run = record_by_attach(workspace, RUNTIMES[0].symptom("AroundTheStep", shuffled=1), "-e", "alloc")
    truth = run.truth["result"]
    assert by_site(run.recording.stacks(by="alloc"), "Allocating", truth) == pytest.approx(truth, rel=0.1)


def test_the_heap_has_what_was_kept_and_nothing_else(run):
    truth = run.truth["result"]["kept"]
    stacks = run.recording.stacks(by="heap")
    assert by_site(stacks, "Keeping", truth) == pytest.approx(truth, rel=0.1)
    assert stacks.through("Symptoms.Allocating.", "Symptoms.Keeping.KeepForAWhile(").total < 2 * MB


def admits_guessing(recording):
    [process] = recording.json("info")["processes"]
    return any("split between stacks is an estimate" in notice for notice in process["notices"])


def test_exceptions_are_counted_exactly_by_type_and_thrower(run):
    truth = run.truth["result"]["thrown"]
    stacks = run.recording.stacks(by="exception").through("Symptoms.Throwing.")
    assert by_site(stacks, "Throwing", truth) == truth
    assert stacks.ending_in("[System.NullReferenceException]").total == truth["Dereference"]
    assert {stack[-2] for stack in stacks} == {f"Symptoms.Throwing.{site}()" for site in truth}
    assert not admits_guessing(run.recording)


def test_lock_waits_match(run, any_runtime):
    truth = run.truth["result"]["waited_ns"]
    assert ("HoldLock" in truth) == (any_runtime.major_version >= 9)
    assert by_site(run.recording.stacks(by="lock"), "Contending", truth) == pytest.approx(truth, rel=0.05)


@pytest.mark.parametrize("runtime", [RUNTIMES[0], MONO], ids=str)
def test_a_wait_that_never_ends_is_counted(workspace, runtime):
    run = record_by_attach(workspace, runtime.symptom("Deadlock"), "-e", "lock")
    waited_ns = run.recording.stacks(by="lock").through("Symptoms.Deadlock.Cross(").total
    assert waited_ns > 0.95 * run.truth["result"]["waited_ns"]


def test_a_wait_that_is_given_up_stops_counting(workspace):
    run = record_by_attach(workspace, NEWEST.symptom("GivingUp"), "-e", "lock")
    waited_ns = run.recording.stacks(by="lock").through("Symptoms.GivingUp.Try(").total
    # No event tells of its end, so it counts until the last look that found it.
    assert 0.4 < waited_ns / run.truth["result"]["waited_ns"] <= 1


def test_long_waits_count_in_a_storm_of_short_ones(workspace):
    run = record_by_attach(workspace, NEWEST.symptom("WaitingInAStorm"), "-e", "lock")
    waited_ns = run.recording.json("report", "--by", "lock", "--thread", "long")["total"]
    assert waited_ns == pytest.approx(run.truth["result"]["waited_ns"], rel=0.1)


def test_the_time_after_a_failed_compilation_is_not_the_jits(workspace):
    run = record_by_attach(workspace, NEWEST.symptom("FailingToCompile"))
    assert 0 < run.recording.json("report")["jit"]["time_ns"] < run.truth["result"]["jit_ns"] + 500_000_000


def test_an_initialiser_that_mono_runs_while_compiling_is_not_the_jits(workspace):
    run = record_by_attach(workspace, MONO.symptom("SlowToInitialise"), "-e", "cpu")
    assert 0 < run.recording.json("report")["jit"]["time_ns"] < 750_000_000


def test_the_objects_of_an_unloaded_domain_are_not_alive(workspace):
    run = record_by_attach(workspace, MONO.symptom("UnloadedDomain"), "-e", "alloc,heap")
    site = "Symptoms.UnloadedDomain.KeepInPlugin("
    assert run.recording.stacks(by="alloc").through(site).total == pytest.approx(40 * MB, rel=0.1)
    assert run.recording.stacks(by="heap").through(site).total == 0
    assert run.truth["result"] == 0


def assert_collections_match(run):
    before, after = (run.truth["result"][moment] for moment in ("before", "after"))
    grown = {key: after[key] - before[key] for key in after}
    report = run.recording.json("report")
    gc, jit = report["gc"], report["jit"]
    assert gc["collections"] == grown["count"]
    assert sum(kind["collections"] for kind in gc["kinds"] if kind["generation"] == 2) == grown["full"]
    assert sum(kind["collections"] for kind in gc["kinds"] if kind["reason"] == "induced") == 2
    assert gc["pause_ns"] == pytest.approx(grown["pause_ns"], rel=0.2)
    # The program compiles more to print its counts.
    assert jit["methods"] >= grown["compiled"] and jit["time_ns"] > 0.8 * grown["jit_ns"]


def test_collections_match(run, any_runtime):
    if any_runtime is not MONO:
        return assert_collections_match(run)
    young, old = (run.truth["result"]["after"][key] for key in ("count", "full"))
    kinds = run.recording.json("report")["gc"]["kinds"]
    assert sum(kind["collections"] for kind in kinds if kind["generation"] == 1) == old
    assert young <= sum(kind["collections"] for kind in kinds) <= young + old


@pytest.mark.parametrize("runtime, server", [(RUNTIMES[0], "0"), (NEWEST, "0"), (NEWEST, "1")], ids=str)
def test_collections_match_in_a_recording_of_cpu_time(workspace, runtime, server):
    workspace.environment["DOTNET_gcServer"] = server
    assert_collections_match(record_by_attach(workspace, runtime.symptom("Events", only="kept"), "-e", "cpu"))


def test_only_a_full_collection_finds_old_garbage(workspace, record):
    def held(*options):
        run = record(workspace, NEWEST.symptom("OldGarbage"), "-e", "heap", *options)
        return run.recording.stacks(by="heap").through("Symptoms.OldGarbage.Hold(").total

    assert held() == pytest.approx(40 * MB, rel=0.1)
    assert held("--full-gc") == 0


@pytest.mark.parametrize("runtime", [NEWEST, MONO], ids=str)
def test_a_storm_is_counted_in_bounded_memory(workspace, runtime):
    program = runtime.symptom("Storm", seconds=1.5).gated()
    target = program.start(workspace, {"DOTNET_GCgen0size": "400000"})
    before = procfs.peak_resident_bytes(target.pid)
    recorder = attach(workspace, target.pid, *EVENTS)
    target.send("go\n")
    truth = program.measurements(target)["result"]
    recording = recorder.stop()
    assert procfs.peak_resident_bytes(target.pid) - before < 100 * MB
    spilled = recording.stacks(by="exception").ending_in("[Symptoms.SpilledException]")
    assert spilled.total == truth["thrown"]
    # The two differ only in their callers' addresses, and a method that is compiled anew has new ones.
    for count in by_site(spilled, "Throwing", ["Spill", "SpillAgain"]).values():
        assert count == pytest.approx(truth["thrown"] / 2, rel=0.1 if runtime is MONO else 0.002)
        if runtime is MONO and count != truth["thrown"] / 2:
            assert admits_guessing(recording)
    allocated = recording.stacks(by="alloc").through("Symptoms.Storm.Allocate(").total
    assert allocated == pytest.approx(truth["allocated"], rel=0.1)


@pytest.mark.parametrize("runtime", [RUNTIMES[0], NEWEST], ids=str)
def test_recordings_that_end_or_die_in_a_storm_do_no_harm(workspace, runtime):
    program = runtime.symptom("Storm")
    target = program.start(workspace, {"DOTNET_gcServer": "1", "DOTNET_GCgen0size": "100000"})
    for ending in (signal.SIGINT, signal.SIGKILL, signal.SIGINT):
        recorder = attach(workspace, target.pid, *EVENTS)
        recorder.process.signal(ending)
        recorder.process.wait()
    assert program.finish(target)["result"]["thrown"] >= 30_000


def test_a_program_records_its_own_events(workspace):
    path = workspace.new_path(".clrscope")
    lines = workspace.clrscope("env", "record", "-e", "exception", "-o", path).succeed().stdout.splitlines()
    program = NEWEST.symptom("Events", only="thrown")
    truth = program.finish(program.start(workspace, dict(line.split("=", 1) for line in lines)))["result"]["thrown"]
    assert by_site(Recording(workspace, path).stacks(by="exception"), "Throwing", truth) == truth


def test_mono_says_how_to_get_allocations(workspace):
    target = MONO.symptom("Deadlock").gated().start(workspace, {"MONO_ENV_OPTIONS": "--profile=clrscope:dormant"})
    refused = workspace.clrscope("record", "-p", target.pid, "-e", "alloc", "-o", workspace.new_path(".clrscope"))
    assert refused.wait() == 1
    assert "--profile=clrscope:dormant,alloc" in refused.stderr
    assert "dormant,alloc" in attach(workspace, target.pid, "-e", "alloc,lock").stop().text("info")


def test_events_of_format_1_open(workspace):
    kept = Recording(workspace, layout.ROOT / "tests/recordings/format-1-events.clrscope")
    thrown = {"Spill": 3000, "SpillAgain": 6000, "Dereference": 300}
    assert by_site(kept.stacks(by="exception"), "Throwing", thrown) == thrown
    held = {"KeepSmall": 150_000 * 1024, "KeepLarge": 150 * MB}
    for metric in ("alloc", "heap"):
        assert by_site(kept.stacks(by=metric), "Keeping", held) == pytest.approx(held, rel=0.1)
    for metric in ("lock", "blocked"):
        assert kept.stacks(by=metric).through("Symptoms.Contending.HoldMonitor(").total > 100_000_000
    report = kept.json("report")
    assert report["gc"]["collections"] == 188 and report["jit"]["methods"] > 100
    assert "Events.cs" in kept.text("report", "--by", "exception", "--lines", "*.Throwing.Spill")

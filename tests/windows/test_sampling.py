"""The sampler, the unwinder and native names, against the program's own thread times and the chains of its source."""

import json

import pytest

from event_checks import assert_events_match
from stack_checks import CHAINS, assert_chains_are_exact
from testbed.recording import record_by_attach, record_by_launch
from testbed.windows import NATIVE_TESTS, NEWEST, RUNTIMES

MILLISECOND = 1_000_000
THREAD_ENTRY = "ntdll.dll!RtlUserThreadStart"


def share_rooted(stacks):
    return sum(value for stack, value in stacks.values.items() if stack[0] == THREAD_ENTRY) / stacks.total


def lost_ns(recording):
    [process] = recording.json("info")["processes"]
    return sum(loss["cpu_ns"] for loss in process["losses"])


def test_shares_and_kernel_time_are_the_threads_own_and_sleepers_get_nothing(workspace, runtime):
    run = record_by_launch(workspace, runtime.scenario("phases", stretch=30, seconds=5))
    true_total = sum(run.truth["phases"].values())
    frames = {phase: f"Scenarios.Phases.{phase}(" for phase in run.truth["phases"]}
    everything = run.recording.stacks()
    stacks = everything.through(*frames.values())
    assert stacks.total == pytest.approx(true_total, rel=0.03)
    shares = {phase: stacks.share_through(frame) for phase, frame in frames.items()}
    assert shares == pytest.approx({phase: ns / true_total for phase, ns in run.truth["phases"].items()}, abs=0.03)

    kernel = stacks.ending_in("[kernel]")
    assert run.truth["thread_kernel_ns"] / true_total > 0.1
    assert kernel.total / stacks.total == pytest.approx(run.truth["thread_kernel_ns"] / true_total, abs=0.03)
    assert kernel.share_through(frames["SystemCalls"]) > 0.85
    assert everything.through("Scenarios.Worker.SleepForEver(").total == 0
    assert share_rooted(everything) > 0.98


def test_work_before_a_wait_is_not_charged_to_the_wait(workspace):
    # Long enough that one sample, which stands for all the bursts that were missed before it, decides nothing.
    run = record_by_launch(workspace, NEWEST.scenario("bursts", seconds=8))
    for name, cpu_ns in run.truth["threads"].items():
        stacks = run.recording.stacks("--thread", name)
        # A busy machine runs the sampler between the bursts, and what it never sees is reported as lost.
        assert stacks.total <= cpu_ns + 40 * MILLISECOND
        assert stacks.total + lost_ns(run.recording) >= 0.85 * cpu_ns
        assert stacks.share_through("Scenarios.Burn.Steps(") > 0.8, stacks


def test_threads_of_every_origin_get_their_time_and_their_names(workspace):
    run = record_by_launch(workspace, NEWEST.scenario("threads", seconds=0, each_ms=400))
    by_thread = {name: run.recording.stacks("--thread", name) for name in run.truth["threads"]}
    # Under Wine, what a thread has used since the last look cannot be read once it has ended.
    missing_ns = 0
    for name, stacks in by_thread.items():
        cpu_ns = run.truth["threads"][name]
        assert 0 < stacks.total < 1.2 * cpu_ns, name
        missing_ns += max((0.3 if name == "short-lived" else 0.7) * cpu_ns - stacks.total, 0)
    # Nor can the sampler raise its priority there, so a busy machine may keep it from a thread's end. It must say so.
    assert missing_ns <= lost_ns(run.recording)
    assert by_thread["native-worker"].share_through("libscenarios.dll!scenarios_fiber") > 0.6


def test_call_chains_are_exact_and_whole(workspace, runtime):
    run = record_by_launch(workspace, runtime.scenario("stacks", seconds=4))
    stacks = run.recording.stacks()
    # These two are not exported, and there is no PDB.
    chains = [chain.replace("spin_leaf", "?").replace("call_back_inner", "?") for chain in CHAINS]
    native_chain = next(chain for chain in chains if chain.endswith("?"))
    chains.remove(native_chain)
    assert_chains_are_exact(stacks, chains)
    assert_chains_are_exact(stacks.through("Scenarios.Stacks.NativeOuter("), [native_chain])
    assert share_rooted(stacks) > 0.98, stacks.through("[unknown]")
    assert stacks.through("Scenarios.Stacks.SortLeaf(").share_through("ucrtbase.dll!qsort") == 1


def test_precompiled_code_is_managed(workspace):
    run = record_by_launch(workspace, NEWEST.scenario("framework", seconds=1))
    stacks = run.recording.stacks()
    assert stacks.share_through("System.") > 0.5
    assert [name for name in stacks.names if name.startswith("System.") and ".dll!" in name] == []
    assert share_rooted(stacks) > 0.95


@pytest.mark.parametrize("tier", ["unoptimised", "optimised"])
def test_tiers_match_the_runtimes_settings(workspace, tier):
    variables = {"DOTNET_TieredCompilation": "0", "DOTNET_JITMinOpts": "1" if tier == "unoptimised" else "0"}
    run = record_by_launch(workspace, NEWEST.scenario("steady", seconds=0.4), variables=variables)
    tiers = run.recording.json("report", "--tiers", "--focus", "Scenarios.Burn.Steps")["tiers"]
    assert [each["name"] for each in tiers if each["self"] and each["name"].endswith("optimised")] == [tier]


def test_a_program_that_holds_every_kind_of_lock_runs_on(workspace, runtime):
    # docs/windows-sampling.md says how each of these fails under Wine 8.
    left_out = "recursion" + (",null" if runtime.major_version == 8 else "")
    run = record_by_launch(workspace, runtime.scenario("chaos", without=left_out, seconds=2), "--rate", 10_000)
    assert run.truth["wrong"] == dict.fromkeys(run.truth["rounds"], 0)
    assert run.truth["waits"]["calls"] > 0
    stacks = run.recording.stacks()
    assert stacks.share_through("[unknown]") < 0.1, stacks.through("[unknown]")
    # The waiting thread's function is not exported, and comes after this one.
    assert stacks.through("libscenarios.dll!scenarios_fiber").total == 0


def test_shared_code_that_is_unloaded_with_a_plugin_is_forgotten(workspace):
    # Here its addresses are soon used again, and what it had inlined is gone.
    program = RUNTIMES[0].symptom("GenericsInPlugins", rounds=48)
    run = record_by_launch(workspace, program, variables={"DOTNET_TieredCompilation": "0"})
    assert run.truth["result"]["unloaded"] > 40
    stacks, shared = run.recording.stacks(), "System.Collections.Generic.Dictionary"
    assert stacks.through("Symptoms.GenericsInPlugins.LookUp(").through(shared).total > 0
    assert stacks.through("Symptoms.GenericsInPlugins.Reckon(").through(shared).total == 0


def test_a_thread_that_ends_the_process_is_never_left_suspended(workspace):
    # Without the sampler's guard, more than half of them hang.
    for process in [workspace.start(NATIVE_TESTS / "exit-race.exe") for _ in range(6)]:
        assert process.wait() == 7


def test_with_cycle_counts_a_threads_time_is_exact(workspace):
    seen = json.loads(workspace.output_of(NATIVE_TESTS / "counted-cycles.exe"))
    assert seen["sampled_ns"] == pytest.approx(seen["worked_ns"], rel=0.02)
    assert seen["samples"] > 20
    assert seen["of_others"] == 0


def test_unwind_rules_agree_with_the_systems_on_the_runtimes_own_code(workspace):
    [library] = NEWEST.dotnet.parent.glob("shared/Microsoft.NETCore.App/*/coreclr.dll")
    seen = json.loads(workspace.output_of(NATIVE_TESTS / "unwind-check.exe", library, 5))
    assert seen["chained"] > 100
    assert (seen["wrong"], seen["without_rule"]) == (0, 0)


def test_the_clock_is_the_best_that_the_probe_finds(workspace):
    system = json.loads(workspace.output_of(NATIVE_TESTS / "system-probe.exe"))
    run = record_by_launch(workspace, NEWEST.scenario("steady", seconds=0.3))
    [process] = run.recording.json("info")["processes"]
    assert process["clock"] == ("cycles" if system["counts_cycles"] else "thread-times")
    assert process["kernel_tick_hz"] == round(1000 / system["thread_time_step_ms"])
    # docs/windows-sampling.md says that Wine has neither, and Windows both.
    assert system["counts_cycles"] == system["tells_states"]


def test_events_match_what_the_program_counted(workspace, runtime):
    # Few enough for all their stacks to wait for the agent, as here nothing else tells the throwers apart.
    program = runtime.symptom("Events", shuffled=1, throws=100)
    assert_events_match(record_by_attach(workspace, program, "-e", "alloc,heap,exception,lock"))


@pytest.mark.under_wine
def test_net10_at_a_low_address_is_spared_the_event_session_that_would_crash_it(workspace):
    # With its code mapped twice, it would often crash by itself there.
    variables = {"RUNTIME_STAYS_LOW": "1", "DOTNET_EnableWriteXorExecute": "0"}
    run = record_by_attach(
        workspace, NEWEST.scenario("steady", seconds=0.2), "-e", "cpu,exception", variables=variables
    )
    [process] = run.recording.json("info")["processes"]
    assert process["events"] == ["cpu"] and "can crash the program" in " ".join(process["notices"])


def test_real_time_shows_each_wait_with_its_stack(workspace, runtime):
    run = record_by_launch(workspace, runtime.symptom("Waiting", ms=3000, unit_ms=80), "-e", "wall")
    spent = run.truth["result"]["spent"]
    blocked = run.recording.stacks(by="blocked")
    for method in ("InMonitorEnter", "InMonitorWait", "InTaskResult", "InSemaphore", "InSocketRead", "OnPool"):
        stacks = blocked.through(f"Symptoms.Waiting.{method}(")
        # Wine's server makes a look dear, so they are few.
        assert stacks.total == pytest.approx(spent[method], rel=0.15), method
        assert share_rooted(stacks) == 1
    assert blocked.share_through("Symptoms.") > 0.9, blocked

"""`record` on Mono, against the program's own CPU clock and its source."""

import pytest

from checks import MILLISECOND
from testbed.programs import MONO
from testbed.recording import Run, attach, start_recorder
from testbed.tracing import run_again, start_gated, trace_by_launch

PHASES = "Traced.Phases."


def by_launch(workspace, program):
    return trace_by_launch(workspace, program, verb="record")


def by_attach(workspace, program):
    target = start_gated(workspace, program)
    recorder = attach(workspace, target.pid)
    truth = run_again(target, "now")
    run = Run(recorder.stop(), truth, recorder.process.stderr)
    program.finish(target)
    return run


@pytest.fixture(scope="session", params=[by_launch, by_attach], ids=["launch", "attach"])
def sample(request):
    return request.param


@pytest.fixture(scope="session")
def phases(shared_workspace, sample):
    return sample(shared_workspace, MONO.traced("Phases", dormant=""))


def test_shares_match_the_threads_cpu_clock_and_idle_threads_are_left_out(phases):
    truth, stacks = phases.truth["phases"], phases.recording.stacks()
    seen = {phase: stacks.through(f"{PHASES}{phase}(").total for phase in truth}
    total = sum(truth.values())
    assert sum(seen.values()) == pytest.approx(total, rel=0.08)
    assert seen == pytest.approx(truth, abs=0.05 * total)
    assert stacks.through(f"{PHASES}SleepForEver(").total <= 10 * MILLISECOND
    [process] = phases.recording.json("info")["processes"]
    assert process["runtime"].startswith("Mono")


def test_precompiled_frames_and_native_leaves_are_named(phases):
    stacks = phases.recording.stacks()
    assert stacks.through(f"{PHASES}Framework(").share_through("System.Int32.Parse(string)") > 0.9
    copying = stacks.through(f"{PHASES}Memcpy(")
    assert copying.ending_in("libc.so.6!").total > 0.8 * copying.total
    assert stacks.through(PHASES).share_rooted() > 0.99
    tiers = {tier["name"] for tier in phases.recording.json("report", "--tiers")["tiers"]}
    assert len(tiers) >= 3, tiers


def test_frames_of_every_shape_are_walked(workspace, sample):
    recording = sample(workspace, MONO.traced("Frames", dormant="")).recording
    burning = recording.stacks().through("Scenarios.Burn.Steps(")
    methods = ["Guarded", "WithManyRegisters", "WithPages", "WithManyPages", "Shared<T>"]
    expected = [*(f"Traced.Frames.{name}" for name in methods), "made at run time", "Scenarios.Burn.Milliseconds"]
    for stack in burning:
        names = [name.partition("(")[0] for name in stack]
        assert [name for name in names if name in expected] == expected, stack
    assert burning.total > 200 * MILLISECOND and burning.share_rooted() == 1
    assert recording.json("report", "--threads")["threads"][0]["name"] == "a thread with a long name"


@pytest.mark.parametrize("suspend", ["hybrid", "preemptive", "coop"])
def test_a_program_that_unloads_code_and_faults_is_unharmed_and_rightly_named(workspace, suspend):
    program = MONO.traced("Chaos").under("env", f"MONO_THREADS_SUSPEND={suspend}")
    run = trace_by_launch(workspace, program, "--rate", 4000, verb="record")
    assert run.truth["wrong"] == 0
    stacks = run.recording.stacks().through("Traced.Chaos.DynamicMethods(")
    for callee in ("Even", "Odd"):
        callers = {name for name in stacks.through(f"Traced.Chaos.{callee}(").names if name.startswith("calls ")}
        assert callers == {f"calls {callee}"}
    assert run.recording.stacks().through("Traced.Chaos.Guest.InDomain(").total > 0


def test_a_trace_of_everything_leaves_it_unharmed(workspace):
    run = trace_by_launch(workspace, MONO.traced("Chaos"), "--small", "--include", "*")
    assert run.truth["wrong"] == 0
    calls = run.recording.calls()
    assert {kind: calls[f"Traced.Chaos.{kind}(int)"] for kind in run.truth["rounds"]} == run.truth["rounds"]


def test_the_interpreter_is_sampled_without_harm_and_it_says_what_is_missing(workspace):
    recorder = start_recorder(workspace, "--", "mono", "--interpreter", MONO.assembly, "Exiting")
    assert recorder.process.wait() == 7
    assert recorder.recording.stacks().total > 100 * MILLISECOND
    assert "interpreter" in recorder.process.stderr.rpartition("Exiting")[2]


@pytest.mark.parametrize("verb", ["record", "trace"])
def test_monos_csharp_compiler_writes_the_same_bytes(workspace, verb):
    source, output = workspace.folder / "Ledger.cs", workspace.folder / "Ledger.dll"
    ledger = "public class Ledger{0} {{ public int Sum(int[] all) => System.Array.IndexOf(all, {0}); int unused; }}\n"
    source.write_text("".join(ledger.format(number) for number in range(300)))
    command = ("mcs", "-target:library", source)

    def without_guid():
        """The module's GUID is new in each compilation."""
        image = output.read_bytes()
        output.unlink()
        root, header = image.index(b"BSJB"), image.index(b"#GUID\0") - 8
        start = root + int.from_bytes(image[header : header + 4], "little")
        return image[:start] + image[start + 16 :]

    plain = workspace.start(*command).succeed()
    expected = without_guid()
    recorder = start_recorder(workspace, "--", *command, verb=verb)
    recording = recorder.finish()
    assert without_guid() == expected
    assert recorder.process.stdout == plain.stdout != "" and plain.stderr in recorder.process.stderr
    if verb == "trace":
        assert recording.calls()["Mono.CSharp.Method.Emit()"] == 300
    else:
        assert recording.stacks().share_through("Mono.CSharp.Driver.Main(") > 0.5

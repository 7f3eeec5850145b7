"""Traced programs give the same results, and get their own code back."""

import signal
import threading

import pytest
from trace_checks import assert_counts_equal

from checks import WORK, assert_unharmed
from testbed.compiler import compile_command
from testbed.programs import NEWEST
from testbed.recording import Run, attach
from testbed.service import fetch_quotes
from testbed.tracing import run_again, start_gated, start_tracer
from testbed.waiting import wait_until


@pytest.mark.parametrize("options", [[], ["--include", "*"]], ids=["packages", "everything"])
def test_jint_newtonsoft_and_fsharp_give_the_same_output(workspace, output_alone, runtime, options):
    command = (runtime.dotnet, runtime.programs / "Libraries/Libraries.dll")
    tracer = start_tracer(workspace, "--small", *options, "--", *command)
    recording = tracer.finish()
    assert tracer.process.stdout == output_alone(*command)

    assemblies = recording.calls("--group-by", "assembly")
    assert {"Libraries", "FSharp.Core", "Jint", "Newtonsoft.Json"} <= set(assemblies)
    assert ("System.Private.CoreLib" in assemblies) == bool(options)
    skipped = {each["reason"]: each for each in recording.json("info")["processes"][0]["trace"]["skipped"]}
    assert "not_rewritable" not in skipped
    assert skipped["tail_call"]["methods"][0].startswith("Libraries.Program.countDown(")


def test_the_csharp_compiler_writes_the_same_bytes(workspace):
    command = compile_command(workspace.folder, classes=3)
    output = workspace.folder / "Generated.dll"
    workspace.output_of(*command)
    untraced = output.read_bytes()
    output.unlink()
    recording = start_tracer(workspace, "--include", "Microsoft.CodeAnalysis.*", "--", *command).finish()
    assert output.read_bytes() == untraced
    assert [calls for name, calls in recording.calls().items() if ".CSharpCompiler.CreateCompilation(" in name] == [1]


def test_a_program_that_does_everything_at_once_survives_traces_of_everything(workspace, runtime):
    program = runtime.scenario("chaos")
    target = program.start(workspace)
    for options in (["--include", "*", "--small"], ["--small"]):
        tracer = start_tracer(workspace, "-p", target.pid, *options)
        wait_until(lambda: has_calls(tracer), "calls")
        assert any(name.startswith("Scenarios.Chaos.") for name in tracer.stop().calls())
    assert_unharmed(program.finish(target))


def has_calls(tracer):
    assert tracer.process.running, tracer.process
    path = tracer.recording.path
    return path.exists() and path.stat().st_size and tracer.recording.json("info")["processes"][0]["trace"]["calls"]


def in_probes(workspace, target):
    """The share of samples in the agent, while the program makes its calls."""
    recorder = attach(workspace, target.pid)
    run_again(target, "now")
    return recorder.stop().stacks().through("Traced.Calling.Loop").share_through("libclrscope-agent.so!")


@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGKILL], ids=["stopped", "killed"])
def test_the_original_code_comes_back(workspace, runtime, end):
    target = start_gated(workspace, runtime.traced("Calling").under("env", "CALLING_MS=300"))
    tracer = start_tracer(workspace, "-p", target.pid, "--small")
    run_again(target, "traced")
    tracer.process.signal(end)
    run_again(target, "untraced")
    assert in_probes(workspace, target) == 0


def test_traces_and_samples_take_turns_on_one_process(workspace, any_runtime):
    program = any_runtime.traced("Shapes")
    target = start_gated(workspace, program)
    for options in ([], ["--count-only"], []):
        tracer = start_tracer(workspace, "-p", target.pid, "--small", *options)
        truth = run_again(target, "traced")
        assert_counts_equal(Run(tracer.stop(), truth, ""), "Traced.Shapes.")
        attach(workspace, target.pid).stop()
    assert run_again(target, "untraced") == truth
    program.finish(target)


def test_a_call_that_outlives_its_trace_ends_well(workspace):
    program = NEWEST.scenario("steady")
    tracer = start_tracer(workspace, "--small", "-d", "3s", "--", *program.command)
    wait_until(lambda: "Next:" in tracer.process.stderr, "the end of the trace")
    [process] = tracer.recording.json("info")["processes"]
    assert any(name.startswith(WORK) for name in tracer.recording.calls())
    # The call returns during another trace, whose trees it must not touch.
    second = start_tracer(workspace, "-p", process["pid"], "--small")
    wait_until(lambda: second.recording.path.exists() and second.recording.path.stat().st_size, "the second trace")
    program.finish(tracer.process)
    assert not any(name.startswith(WORK) for name in second.finish().calls())


def test_a_kestrel_server_is_traced_under_load_and_serves_on(workspace, runtime):
    program = runtime.service()
    service = program.start(workspace)
    expected = fetch_quotes(service, 50)
    answers, done = [], threading.Event()

    def load():
        while not done.is_set():
            answers.append(fetch_quotes(service, 50))

    client = threading.Thread(target=load)
    client.start()
    try:
        options = ("--include", "Service.*", "--include", "Microsoft.AspNetCore.*", "-d", "5s")
        recording = start_tracer(workspace, "-p", service.pid, *options).finish()
    finally:
        done.set()
        client.join()
    quotes = recording.stacks(by="calls").ending_in("Service.Pricing.QuoteFor(")
    assert quotes.through("Microsoft.AspNetCore.Server.Kestrel.").total > 0
    assert quotes.total <= 50 * len(answers)
    assert all(answer == expected for answer in (*answers, fetch_quotes(service, 50)))
    assert program.finish(service)["requests"] == 50 * (len(answers) + 2)

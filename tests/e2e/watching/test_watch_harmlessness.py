"""Watched programs give the same results, and get their own code back."""

import json
import signal

import pytest

from checks import assert_unharmed
from testbed.programs import MONO, NEWEST
from testbed.recording import attach
from testbed.service import fetch_quotes
from testbed.tracing import run_again, start_gated
from testbed.waiting import wait_until
from testbed.watching import attach_watcher, watch_by_launch


def test_every_shape_of_method_is_shown_once_for_each_call(workspace, output_alone, any_runtime):
    program = any_runtime.traced("Shapes")
    # This leaves out the loop of 400,000 calls, which no reader would keep up with.
    watched = watch_by_launch(workspace, program, "Traced.Shapes.*r*", "--rate", 1_000_000, "--locals")
    assert watched.truth == json.loads(output_alone(*program.command))["result"]
    for method in ("Recurse", "Throw", "Filter", "AfterThrow", "LoopFirst", "Synchronized"):
        assert len(watched.of(method)) == watched.truth["counts"][method], method


def test_jint_newtonsoft_and_fsharp_give_the_same_output_with_everything_watched(workspace, output_alone, runtime):
    command = (runtime.dotnet, runtime.programs / "Libraries/Libraries.dll")
    options = ("--locals", "--rate", 5000, "--depth", 4, "-o", workspace.new_path(".txt"))
    watcher = workspace.clrscope("watch", "*", *options, "--", *command).succeed()
    assert watcher.stdout == output_alone(*command)
    assert "Showed 0 calls" not in watcher.stderr


def test_a_program_that_does_everything_at_once_survives_a_watch_of_everything(workspace):
    program = NEWEST.scenario("chaos")
    target = program.start(workspace)
    watcher = attach_watcher(workspace, target.pid, "*", "--locals", "--rate", 2000, "--limit", 4000)
    assert "Showed 4,000 calls" in watcher.succeed().stderr
    assert_unharmed(program.finish(target))


@pytest.mark.parametrize("suspend", ["hybrid", "preemptive", "coop"])
def test_mono_survives_a_watch_of_everything(workspace, suspend):
    program = MONO.traced("Chaos").under("env", f"MONO_THREADS_SUSPEND={suspend}", "SECONDS=1")
    watched = watch_by_launch(workspace, program, "*", "--locals", "--rate", 2000)
    assert watched.truth["wrong"] == 0 and len(watched.calls) >= 2000


@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGKILL], ids=["stopped", "killed"])
def test_the_original_code_comes_back(workspace, end):
    target = start_gated(workspace, NEWEST.traced("CallingWithValues").under("env", "CALLING_MS=300"))
    watcher = attach_watcher(workspace, target.pid, "*.Charge", "--threw")
    run_again(target, "traced")
    watcher.signal(end)
    run_again(target, "untraced")
    recorder = attach(workspace, target.pid)
    run_again(target, "now")
    stacks = recorder.stop().stacks().through("Traced.CallingWithValues.Run")
    assert stacks.share_through("libclrscope-agent.so!") == 0


def test_a_running_kestrel_server_shows_a_handlers_arguments_and_serves_on(workspace, runtime):
    program = runtime.service()
    service = program.start(workspace)
    expected = fetch_quotes(service, 50)
    watcher = attach_watcher(workspace, service.pid, "*.QuoteFor", "--json")
    assert fetch_quotes(service, 50) == expected
    wait_until(lambda: watcher.stdout.count("\n") == 50, "the calls")
    watcher.signal(signal.SIGINT)
    calls = [json.loads(line) for line in watcher.succeed().stdout.splitlines()]
    seen = [(call["arguments"]["item"], call["result"]["Price"], call["result"]["Tags"]["$items"]) for call in calls]
    assert sorted(seen) == [(quote["item"], quote["price"], quote["tags"]) for quote in expected]
    assert fetch_quotes(service, 50) == expected
    assert program.finish(service)["requests"] == 150

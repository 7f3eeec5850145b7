"""Every thread that uses CPU counts, under its name."""

import pytest

from checks import MILLISECOND
from testbed.programs import NEWEST
from testbed.recording import record_by_attach


def cpu_of_thread(run, name):
    return run.recording.stacks("--thread", name).total


def assert_runtime_thread_counts(run, name):
    truth = sum(cpu_ns for thread, cpu_ns in run.truth["runtime_threads"].items() if thread.startswith(name))
    assert truth > 30 * MILLISECOND, "the scenario did not keep that thread busy"
    # The recording goes on for a moment after the program has read its clocks.
    assert truth * 0.7 < cpu_of_thread(run, f"{name}*") < truth * 1.3 + 100 * MILLISECOND, name


def test_threads_of_every_origin_count_by_name(workspace, runtime, record):
    run = record(workspace, runtime.scenario("threads", seconds=0))
    truth = run.truth["threads"]
    assert {name: cpu_of_thread(run, name) for name in truth} == pytest.approx(truth, rel=0.2)
    assert_runtime_thread_counts(run, ".NET BGC")
    assert_runtime_thread_counts(run, ".NET Tiered")

    listing = run.recording.text("report", "--threads", "--top", 0)
    assert [name for name in truth if name not in listing] == []
    assert "clrscope-" not in listing


def test_the_server_collectors_threads_count(workspace):
    run = record_by_attach(
        workspace,
        NEWEST.scenario("threads", seconds=0, each_ms=10),
        variables={"DOTNET_gcServer": "1", "DOTNET_gcConcurrent": "0"},
    )
    assert_runtime_thread_counts(run, ".NET Server GC")
    assert run.recording.stacks("--thread", ".NET Server GC").share_through("libcoreclr.so!") > 0.95
    assert "server" in run.recording.text("info")

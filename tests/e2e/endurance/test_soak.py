"""The soak in short, and that each of its checks can fail."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from soak import plan
from soak.fault import Fault
from soak.plan import Attach, Ending
from soak.run import Figures, soak
from soak.service import Service
from soak.tools import Tool, check_output, run_round
from soak.vitals import GAUGES, overgrown, read_vitals
from testbed import layout, procfs
from testbed.programs import NEWEST, RUNTIMES
from testbed.recording import attach, start_recorder
from testbed.waiting import PATIENCE_SECONDS, wait_until
from testbed.workspace import Workspace

COMMANDS = plan.commands_without([])


def test_a_short_soak_on_each_runtime():
    def run(runtime):
        with Workspace() as workspace:
            service = Service(workspace, runtime, PATIENCE_SECONDS, server_gc=runtime is NEWEST)
            assert (".NET Server GC" in procfs.thread_names(service.process.pid)) == (runtime is NEWEST)
            service.load(200)
            figures = soak(service, layout.TOOL, COMMANDS, count=14, seconds=0, seed=runtime.major_version)
            service.finish()
            print(figures.table(str(runtime)))
            figures.check_growth()
            return figures.counts

    # They mostly wait.
    with ThreadPoolExecutor() as pool:
        for counts in pool.map(run, RUNTIMES):
            assert all(counts[each] for each in ("record", "trace", "watch", "killed", "at_once", "rewrites")), counts


def test_a_seed_decides_the_order():
    first, again, other = (plan.rounds(COMMANDS, 500, seed) for seed in (1, 1, 2))
    assert first == again != other
    assert sum(map(len, first)) == 500
    assert {each.command for attaches in first for each in attaches if each.ending is Ending.KILL} == set(COMMANDS)


@pytest.fixture(scope="module")
def spoilable():
    with Workspace() as workspace:
        yield Service(workspace, NEWEST, PATIENCE_SECONDS)


@pytest.fixture
def impatient(spoilable, monkeypatch):
    def lose_patience():
        monkeypatch.setattr(spoilable, "patience", 0.2)

    return lose_patience


def test_every_kind_of_growth_is_found(workspace):
    # Its own native allocations count as the agent's.
    spoilable = Service(workspace, NEWEST, PATIENCE_SECONDS, ledger_of="libSystem.Native")
    before = read_vitals(spoilable)
    spoilable.ask("/spoil/leaks")
    recorder = attach(workspace, spoilable.process.pid, "-e", "cpu")
    figures = Figures([before, read_vitals(spoilable)])
    recorder.stop()
    assert overgrown(*figures.vitals, rewrites=0) == list(GAUGES)
    with pytest.raises(Fault, match="^growth: the agent's threads; other threads; "):
        figures.check_growth()


@pytest.mark.parametrize("command", [("trace", "--small"), ("record", "--async")], ids=["trace", "async"])
def test_probes_and_threads_that_stay_are_found(workspace, spoilable, impatient, command):
    spoilable.wait_until_left_alone()
    recorder = start_recorder(workspace, *command[1:], "-p", spoilable.process.pid, verb=command[0])
    wait_until(lambda: spoilable.ask("/probed"), "the probes")
    impatient()
    with pytest.raises(Fault, match="^leftovers"):
        spoilable.wait_until_left_alone()
    recorder.stop()


def test_a_refusal_for_a_tool_outside_the_round_is_found(workspace, spoilable):
    holder = attach(workspace, spoilable.process.pid)
    with pytest.raises(Fault, match=f"^refusal: no tool of its round is {holder.process.pid}"):
        run_round(spoilable, layout.TOOL, [Attach(("record",), Ending.DURATION, 0)], 0)
    holder.stop()


@pytest.mark.parametrize(
    ("script", "fault"),
    [("kill -SEGV $$", "crash"), ("exit 1", "refusal"), ("exec sleep 60", "hang"), ("", "recording")],
)
def test_a_tool_that_misbehaves_is_found(workspace, spoilable, impatient, script, fault):
    tool = workspace.folder / "tool"
    tool.write_text(f"#!/bin/sh\nulimit -c 0\n{script}\n")
    tool.chmod(0o755)
    if fault == "hang":
        impatient()
    with pytest.raises(Fault, match=f"^{fault}"):
        run_round(spoilable, tool, [Attach(("record",), Ending.DURATION, 0)], 0)


def test_bad_output_is_found(workspace, spoilable):
    recorder = attach(workspace, spoilable.process.pid, "-e", "cpu")
    path = recorder.stop().path
    whole = path.read_bytes()
    wrong_price = b'{"method": "Service.Pricing.QuoteFor(int)", "arguments": {"item": 1}, "result": {"Price": -1}}\n'
    for verb, content, complaint in [
        ("record", whole[:-1], "no end"),
        ("record", whole[:-1] + bytes([whole[-1] ^ 1]), "exit code: 1"),
        ("trace", whole, "no call was counted"),
        ("watch", b"", "no call was shown"),
        ("watch", wrong_price, "wrong values"),
    ]:
        path.write_bytes(content)
        with pytest.raises(Fault, match=f"(?s)^recording: .*{complaint}"):
            check_output(workspace, Tool(Attach((verb,), Ending.INTERRUPT, 0), recorder.process, path, 0))


def test_a_service_that_misbehaves_is_found(workspace):
    service = Service(workspace, NEWEST, PATIENCE_SECONDS)
    for how, fault in [("answer", "wrong answer"), ("failure", "failed request"), ("hang", "hang")]:
        service.ask(f"/spoil/{how}")
        if how == "hang":
            service.patience = 0.3
        service.load(200)
        with pytest.raises(Fault, match=f"^{fault}"):
            wait_until(service.check, "the fault")
        service.stop_load()
    service.process.signal(signal.SIGKILL)
    service.process.wait()
    with pytest.raises(Fault, match="^crash"):
        service.check()

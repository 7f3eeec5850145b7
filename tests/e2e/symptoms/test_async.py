"""With --async, work after an await stands under the async methods that await it."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from testbed import layout
from testbed.programs import MONO, NEWEST, RUNTIMES
from testbed.recording import attach, record_by_attach, record_by_launch
from testbed.service import url_of
from testbed.stacks import Stacks
from testbed.tracing import start_tracer
from testbed.waiting import PATIENCE_SECONDS, wait_until
from testbed.workspace import Workspace

ENDPOINTS = {"orders": ("Awaiting.Orders", "OrderJob.Work"), "prices": ("Awaiting.Prices", "PriceJob.Work")}
ROUNDS = 5

# What lies between an endpoint and its work, and how often a round goes that way.
PATHS = {
    ("Delayed",): 2,
    ("Yielding",): 1,
    ("Running",): 1,
    ("RunningAsync", "Later"): 1,
    ("Together", "Later"): 2,
    ("Limited", "Later"): 1,
    ("Valued", "LaterValue"): 1,
    ("Pooled", "LaterPooled"): 1,
    ("Iterating", "Items"): 2,
    ("Generic<T>",): 1,
    ("OnContext", "Later"): 1,
    ("ByOwnAwaiter", "Later"): 1,
    ("Shared", "Later"): 1,
    ("AfterThrow",): 1,
    ("Signalled",): 1,
}


def callers_of(stacks: Stacks, method: str) -> Stacks:
    """From the root down to the method, without parameters and the program's namespace."""
    values = {}
    for stack, value in stacks.values.items():
        names = [name.removeprefix("Symptoms.").partition("(")[0] for name in stack]
        if method in names:
            callers = tuple(names[: names.index(method)])
            values[callers] = values.get(callers, 0) + value
    return Stacks(values)


@pytest.fixture(scope="module")
def awaiting(shared_workspace, runtime, record):
    run = record(shared_workspace, runtime.symptom("Awaiting", rounds=ROUNDS), "--async", "-e", "cpu,exception")
    return run, run.recording.stacks()


def test_endpoints_get_their_own_shares_of_the_helpers(awaiting):
    run, stacks = awaiting
    truth = run.truth["result"]
    work = stacks.through("Symptoms.OrderJob.Work", "Symptoms.PriceJob.Work")
    for name, (endpoint, _) in ENDPOINTS.items():
        assert work.share_through(f"Symptoms.{endpoint}") == pytest.approx(truth[name] / sum(truth.values()), abs=0.05)


def test_work_that_starts_before_it_is_awaited_has_its_awaiters(workspace):
    run = record_by_launch(workspace, NEWEST.symptom("AwaitingBriefly", ms=1600), "--async")
    callers = callers_of(run.recording.stacks(), "OrderJob.Work")
    assert callers.share_through("Awaiting.Orders") > 0.85


def test_work_is_never_under_the_other_endpoint(awaiting):
    _, stacks = awaiting
    assert callers_of(stacks, "OrderJob.Work").through("Awaiting.Prices").total == 0
    assert callers_of(stacks, "PriceJob.Work").through("Awaiting.Orders").total == 0


def test_every_kind_of_await_is_followed_and_leaves_no_plumbing(awaiting):
    run, _ = awaiting
    found = callers_of(run.recording.stacks(by="exception"), "PriceJob.Work").values
    expected = {
        ("Awaiting.Serve", "Awaiting.Prices", *(f"Awaits.{name}" for name in path)): ROUNDS * count
        for path, count in PATHS.items()
    }
    assert sum(found.values()) == sum(expected.values())
    # On a busy machine a thread can be held up just before its await. And the first call has its thread's callers.
    missed = {path: count - found.get(path, 0) for path, count in expected.items() if found.get(path) != count}
    assert set(expected) <= set(found)
    assert 0 <= sum(missed.values()) <= 8, missed


def test_without_the_option_resumed_work_is_under_the_pool(workspace):
    stacks = record_by_launch(workspace, NEWEST.symptom("Awaiting", rounds=0, steps=1_000_000)).recording.stacks()
    later = callers_of(stacks, "Awaits.Later")
    assert later.share_through("System.Threading.PortableThreadPool") > 0.9
    assert later.through("Awaiting.Orders").total < 0.1 * later.total


@pytest.fixture(scope="module")
def oddly(shared_workspace):
    return record_by_launch(shared_workspace, NEWEST.symptom("AwaitingOddly"), "--async").recording.stacks()


def test_a_task_that_is_awaited_after_its_start_finds_its_awaiter(oddly):
    assert callers_of(oddly, "AwaitingOddly.Late").share_through("AwaitingOddly.AwaitLate") > 0.4


def test_a_continuation_that_came_first_does_not_hide_the_awaiter(oddly):
    assert callers_of(oddly, "AwaitingOddly.Logged").share_through("AwaitingOddly.AwaitLogged") > 0.9


@pytest.mark.parametrize("method", ["Deep", "InRing"])
def test_a_deep_or_endless_chain_is_cut_and_marked(oddly, method):
    callers = callers_of(oddly.through(f"Symptoms.AwaitingOddly.{method}"), "Scenarios.Burn.Milliseconds")
    assert {stack[0] for stack in callers} == {"[truncated]"}
    assert all(20 < len(stack) < 60 for stack in callers)


def test_a_task_that_nothing_awaits_keeps_the_callers_on_its_thread(oddly):
    callers = callers_of(oddly, "AwaitingOddly.Inline")
    assert {stack[0] for stack in callers} == {"AwaitingOddly.Blocking"}


@pytest.mark.parametrize("runtime_at, server", [(0, "1"), (-1, "0")], ids=["oldest-server", "newest"])
def test_plugins_unload_and_are_named_amid_collections(workspace, runtime_at, server):
    program = RUNTIMES[runtime_at].symptom("AwaitingInPlugins")
    run = record_by_attach(workspace, program, "--async", variables={"DOTNET_gcServer": server})
    assert run.truth["result"]["unloaded"] >= 2
    assert callers_of(run.recording.stacks(), "OrderJob.Work").share_through("AwaitingInPlugins.InCopy") > 0.7


def test_mono_says_that_it_keeps_the_threads_stacks(workspace):
    run = record_by_launch(workspace, MONO.traced("Branching"), "--async")
    assert "awaits cannot be followed" in run.recording.text("info")


def test_an_unknown_core_library_is_sampled_with_a_notice(workspace):
    """A copy of the agent looks for a field that the runtime lacks."""
    tool, agent = (workspace.folder / path.relative_to(layout.BUILD) for path in (layout.TOOL, layout.AGENT))
    for original, copy in ((layout.TOOL, tool), (layout.AGENT, agent)):
        copy.parent.mkdir(parents=True)
        shutil.copy(original, copy)
    agent.write_bytes(agent.read_bytes().replace(b"m_continuationObject", b"m_renamedInSomeYears"))
    with Workspace(tool) as altered:
        program = NEWEST.symptom("Awaiting", rounds=0, steps=500_000)
        recording = record_by_launch(altered, program, "--async").recording
        assert re.search("awaits were not followed.*m_renamedInSomeYears", recording.text("info"), re.DOTALL)
        assert callers_of(recording.stacks(), "Awaits.Later").share_through("System.Threading.ExecutionContext") > 0.9


def test_the_managed_api_still_pauses(workspace):
    stacks = record_by_launch(workspace, NEWEST.traced("Pausing"), "--async").recording.stacks()
    assert stacks.through("Traced.Pausing.Unwanted").total < 0.1 * stacks.through("Traced.Pausing.Wanted").total


def load(service, rounds):
    def fetch(path):
        with closing(HTTPConnection(urlsplit(url_of(service)).netloc, timeout=PATIENCE_SECONDS)) as connection:
            for _ in range(rounds):
                connection.request("GET", path)
                json.load(connection.getresponse())

    with ThreadPoolExecutor() as pool:
        list(pool.map(fetch, ["/shop/orders", "/shop/prices"]))


def with_probes(recorder):
    path = recorder.recording.path
    wait_until(lambda: path.exists() and path.stat().st_size > 100, "the first records")
    return recorder


def test_kestrel_endpoints_get_their_shares_at_every_attach_and_can_be_traced_afterwards(workspace):
    program = NEWEST.service()
    service = program.start(workspace)
    load(service, 1)
    recordings = []
    for _ in range(2):
        recorder = with_probes(attach(workspace, service.pid, "--async"))
        load(service, 8)
        recordings.append(recorder.stop())
    chosen = ("--small", "--include", "*.Shop.Work", "--include", "*.RunInternal")
    tracer = with_probes(start_tracer(workspace, "-p", service.pid, *chosen))
    load(service, 1)
    calls = {name.partition("(")[0]: count for name, count in tracer.stop().calls().items()}
    assert calls["Service.Shop.Work"] == 4
    assert calls["System.Threading.ExecutionContext.RunInternal"] >= 2

    truth = program.finish(service)["shop_ns"]
    for recording in recordings:
        work = recording.stacks().through("Service.Shop.Work")
        for name in truth:
            share = work.share_through(f"Service.Shop.{name.title()}")
            assert share == pytest.approx(truth[name] / sum(truth.values()), abs=0.05)
        assert work.share_through("Microsoft.AspNetCore.Server.Kestrel.Core.Internal.Http.HttpProtocol") > 0.9

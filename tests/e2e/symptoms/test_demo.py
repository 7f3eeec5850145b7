"""One attached recording of the demo service names each of its five faults, with its method."""

import shlex
import signal

import pytest

from testbed import layout
from testbed.programs import NEWEST, RUNTIMES
from testbed.recording import start_recorder

FAULTS = {
    "leak": ("SlowService.VisitLog.Remember(string)", "VisitLog.cs", "new byte["),
    "allocation": ("SlowService.Catalog.RenderPage()", "Catalog.cs", "page += $"),
    "lock": ("SlowService.Inventory.Reserve(int)", "Inventory.cs", "lock (reserved)"),
    "sync-over-async": ("SlowService.ExchangeRates.Convert(decimal, string)", "ExchangeRates.cs", ").Result"),
    "exceptions": ("SlowService.OrderImport.QuantityIn(string)", "OrderImport.cs", "int.Parse(cell)"),
}


@pytest.fixture(scope="module", params=[RUNTIMES[0], NEWEST], ids=str)
def recording(request, shared_workspace):
    service = request.param.slow_service().start(shared_workspace)
    recording = start_recorder(shared_workspace, "-p", service.pid, "-e", "all", "-d", "5s").finish()
    service.signal(signal.SIGTERM)
    service.succeed()
    return recording


@pytest.fixture(scope="module")
def findings(recording):
    # A storm of allocations is a `gc` finding where its pauses are long enough.
    return [{**each, "kind": each["kind"].replace("gc", "allocation")} for each in recording.json("report")["findings"]]


def test_each_fault_is_named_with_its_method_and_nothing_else_is(findings):
    named = sorted((each["kind"], each["method"]) for each in findings)
    assert named == sorted((kind, method) for kind, (method, _, _) in FAULTS.items())


def test_each_finding_points_to_the_faulty_line(findings):
    for finding in findings:
        _, file, code = FAULTS[finding["kind"]]
        assert finding["file"].endswith(file)
        assert code in (layout.ROOT / "examples/slow-service" / file).read_text().splitlines()[finding["line"] - 1]


def test_the_report_opens_with_them_and_their_commands_show_the_method(recording, findings):
    opening = recording.text("report").partition("Self")[0]
    for finding in findings:
        assert finding["text"] in " ".join(opening.split())
        tool, *arguments = shlex.split(finding["command"])
        assert tool == "clrscope"
        assert finding["method"] in recording.workspace.clrscope(*arguments).succeed().stdout

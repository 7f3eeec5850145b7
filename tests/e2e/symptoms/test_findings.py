"""Findings for a sick program and none for healthy ones, and the terminal's views of every metric."""

import re
import shlex
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from testbed.programs import MONO, NEWEST
from testbed.recording import attach, record_by_attach, record_by_launch
from testbed.service import fetch_quotes

FAULTS = {"sync-over-async": "Block", "lock": "Queue", "exceptions": "Swallow", "leak": "Leak"}
METRICS = ("cpu", "wall", "blocked", "lock", "alloc", "heap", "exception")


@pytest.fixture(scope="module", params=[NEWEST, MONO], ids=str)
def ailing(request, shared_workspace):
    program = request.param.symptom("Ailing")
    if request.param is MONO:
        program = replace(program, command=("mono", "--debug", *program.command[1:]))
    return record_by_attach(shared_workspace, program, "-e", "all")


def test_each_fault_is_named_with_a_command_that_shows_it(ailing):
    findings = ailing.recording.json("report")["findings"]
    assert [(each["kind"], each["method"]) for each in findings] == [
        (kind, f"Symptoms.Ailing.{method}()") for kind, method in FAULTS.items()
    ]
    for finding in findings:
        assert f"{finding['text']}\n  {finding['command']}\n" in ailing.messages
        shown = ailing.recording.workspace.clrscope(*shlex.split(finding["command"])[1:]).succeed().stdout
        assert finding["method"] in shown


def test_findings_and_lines_point_to_the_statement(ailing):
    for finding in ailing.recording.json("report")["findings"]:
        assert finding["file"].endswith("Health.cs")
        assert finding["line"] == ailing.truth["result"][FAULTS[finding["kind"]]]
    first = ailing.recording.json("report", "--by", "heap", "--lines", "Symptoms.Ailing.*", "--top", 0)["lines"]
    assert max(first, key=lambda line: line["self"])["line"] == ailing.truth["result"]["Leak"]


@pytest.mark.parametrize("metric", METRICS)
def test_every_view_accounts_for_the_whole_total(ailing, metric):
    def view(*options):
        return ailing.recording.json("report", "--by", metric, "--top", 0, *options)

    listed = view()
    total = listed["total"]
    assert total > 0 and sum(method["self"] for method in listed["methods"]) == total
    assert metric == "cpu" or sum(site["value"] for site in listed["sites"]) == total
    assert sum(thread["total"] for thread in view("--threads")["threads"]) == total
    assert sum(tier["self"] for tier in view("--tiers")["tiers"]) == total
    assert sum(group["self"] for group in view("--group-by", "type")["methods"]) == total
    assert sum(node["total"] for node in view("--tree", "--managed-only")["tree"] if node["depth"] == 0) == total


def test_the_lists_name_types_and_the_methods_behind_them(ailing):
    def text(metric):
        return ailing.recording.text("report", "--by", metric)

    assert re.search(
        r"Thrown in\n.* Symptoms\.Ailing\.Swallow\(\) Health\.cs:\d+ .*\[System\.FormatException\]", text("exception")
    )
    assert re.search(r"Alive +Type\n.* MB  System\.Byte\[\]\n", text("heap"))
    assert re.search(r"\nGC: .* of gen \d.* for ", text("cpu"))
    assert "--idle" in text("wall")


def test_a_program_that_only_looks_sick_gets_no_finding(workspace):
    run = record_by_launch(workspace, NEWEST.symptom("Healthy"), "-e", "all")
    report = run.recording.json("report", "--by", "heap")
    assert report["total"] > 10_000_000
    assert report["findings"] == []


def test_a_busy_web_service_gets_no_finding(workspace):
    service = NEWEST.service().start(workspace)
    recorder = attach(workspace, service.pid, "-e", "all", "--full-gc")
    end = time.monotonic() + 2.5

    def shop(_):
        while time.monotonic() < end:
            fetch_quotes(service, 50)

    with ThreadPoolExecutor(8) as customers:
        list(customers.map(shop, range(8)))
    report = recorder.stop().json("report", "--by", "alloc")
    assert report["total"] > 0 and report["findings"] == []


def test_top_shows_events_without_cpu_samples(workspace):
    top = workspace.clrscope("top", "-e", "wall,exception", "--", *NEWEST.symptom("Ailing").command).succeed()
    assert re.search(r"[\d,]+ exceptions in the last .*\n.*\n.* Symptoms\.Ailing\.Swallow\(\)\n", top.stdout)
    assert re.search(r"real time in the last .*\n.*\n.* Symptoms\.Ailing\.Queue\(\)\n", top.stdout)
    assert "CPU in the last" not in top.stdout

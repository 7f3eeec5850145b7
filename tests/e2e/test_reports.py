"""Each view of a real recording agrees with the program's own clocks and its source."""

import os
import re

import pytest

from checks import MILLISECOND
from testbed.programs import NEWEST
from testbed.recording import record_by_attach

ARITHMETIC = "Scenarios.Phases.Arithmetic(long)"
STEPS = "Scenarios.Burn.Steps(int)"
VIEWS = [(), ("--tree",), ("--callers", "*.Steps"), ("--callees", "*.Run"), ("--threads",), ("--tiers",)]
each_view = pytest.mark.parametrize("view", VIEWS, ids=lambda view: view[0] if view else "methods")


@pytest.fixture(scope="module")
def run(shared_workspace):
    return record_by_attach(shared_workspace, NEWEST.scenario("phases", seconds=3))


@pytest.fixture(scope="module")
def recording(run):
    return run.recording


@pytest.fixture(scope="module")
def phases(run):
    return {f"Scenarios.Phases.{name}(long)": cpu_ns for name, cpu_ns in run.truth["phases"].items()}


def near(truth):
    return pytest.approx(truth, rel=0.15, abs=60 * MILLISECOND)


def by_name(rows, column):
    return {row["name"]: row[column] for row in rows}


def test_hot_methods_by_self_and_total(run, recording, phases):
    report = recording.json("report", "--top", 0)
    assert (report["metric"], report["unit"]) == ("cpu", "ns")
    assert report["total"] == near(run.truth["user_ns"] + run.truth["kernel_ns"])
    assert all(method.keys() == {"name", "self", "total", "calls"} for method in report["methods"])

    own, total = by_name(report["methods"], "self"), by_name(report["methods"], "total")
    assert list(own.values()) == sorted(own.values(), reverse=True)
    assert sum(own.values()) == report["total"]
    assert own[STEPS] == near(phases[ARITHMETIC])
    assert {name: total[name] for name in phases} == near(phases)
    assert recording.json("report", "--top", 2)["methods"] == report["methods"][:2]


def test_the_tree_has_the_phases_under_their_caller(recording, phases):
    tree = recording.json("report", "--tree", "--managed-only", "--top", 0)["tree"]
    depth, total = by_name(tree, "depth"), by_name(tree, "total")
    assert {depth[name] for name in phases} == {depth["Scenarios.Phases.Run(Session)"] + 1}
    assert {name: total[name] for name in phases} == near(phases)


def test_callers(recording, phases):
    [match] = recording.json("report", "--callers", "Scenarios.Burn.Steps")["matches"]
    assert by_name(match["callers"], "total") == {ARITHMETIC: near(phases[ARITHMETIC])}


def test_callees(recording, phases):
    [match] = recording.json("report", "--callees", "Scenarios.Phases.Run")["matches"]
    callees = by_name(match["callees"], "total")
    assert {name: callees[name] for name in phases} == near(phases)


def test_threads(run, recording):
    busiest = recording.json("report", "--threads")["threads"][0]
    assert busiest["id"] == run.truth["pid"]
    assert busiest["user_ns"] == near(run.truth["user_ns"])
    assert busiest["kernel_ns"] == pytest.approx(run.truth["kernel_ns"], rel=0.25)


@pytest.mark.parametrize(
    "group, name", [("assembly", "Scenarios"), ("namespace", "Scenarios"), ("type", "Scenarios.Phases")]
)
def test_group_by(recording, phases, group, name):
    groups = recording.json("report", "--group-by", group, "--top", 0)["methods"]
    assert by_name(groups, "total")[name] == near(sum(phases.values()))


def test_focus_and_ignore_split_the_time(recording, phases):
    focused, rest = (recording.json("report", option, "*.Arithmetic")["total"] for option in ("--focus", "--ignore"))
    assert focused == near(phases[ARITHMETIC])
    assert focused + rest == recording.json("report")["total"]


def test_from_and_to_split_the_time(recording):
    first, rest = (recording.json("report", option, "1s")["total"] for option in ("--to", "--from"))
    assert 0 < first < 1200 * MILLISECOND
    assert first + rest == recording.json("report")["total"]


def test_managed_only_gives_native_time_to_its_managed_caller(recording, phases):
    stacks = recording.stacks("--managed-only")
    assert [name for name in stacks.through("Scenarios.").names if "!" in name or name == "[kernel]"] == []
    assert {name: stacks.through(name).total for name in phases} == near(phases)


def test_several_files_are_merged(recording):
    assert recording.json("report", recording.path)["total"] == 2 * recording.json("report")["total"]


def test_the_hot_export(recording, phases):
    folder = recording.workspace.new_path("-hot")
    recording.text("export", "--format", "hot", "-o", folder)
    header, *lines = (folder / "Result.HotFunctions.txt").read_text().splitlines()
    assert header == "Samples\tName"
    assert f"{recording.stacks(by='samples').through(ARITHMETIC).total}\t{ARITHMETIC}" in lines

    def value(tree, name):
        text = (folder / f"Result.HotTree.{tree}.txt").read_text()
        return sum(map(int, re.findall(rf"(?m)^\t*\d+\.\d\d% {re.escape(name)} \((\d+)\)$", text)))

    assert value("Count", "All") == recording.stacks(by="samples").total
    assert value("TotalTime", ARITHMETIC) * 100 == near(phases[ARITHMETIC])
    assert value("UserTime", "All") + value("KernelTime", "All") == pytest.approx(value("TotalTime", "All"), rel=0.001)


@each_view
def test_a_terminal_gets_colour_and_lines_that_fit(recording, view):
    shown = recording.workspace.clrscope("report", recording.path, *view, columns=60).succeed().stdout
    assert "\x1b[" in shown
    assert [line for line in re.sub(r"\x1b\[[\d;]*m", "", shown).splitlines() if len(line) > 60] == []


@each_view
def test_a_file_gets_no_colour(recording, view):
    text = recording.text("report", *view)
    assert "%" in text and "\x1b" not in text


def test_info_describes_the_process(workspace, runtime, record):
    run = record(workspace, runtime.scenario("steady", seconds=0.3), "--rate", 200, "--clock", "timer")
    [process] = run.recording.json("info")["processes"]
    expected = {
        "pid": run.truth["pid"],
        "name": "Scenarios",
        "runtime": "CoreCLR",
        "runtime_version": run.truth["runtime"],
        "gc_mode": "workstation",
        "attached": record is record_by_attach,
        "clock": "timer",
        "requested_hz": 200,
        "ended": True,
    }
    assert {key: process[key] for key in expected} == expected
    assert "steady" in process["command"]
    assert sum(loss["cpu_ns"] for loss in process["losses"]) < 30 * MILLISECOND


def test_samples_that_were_lost_are_counted_and_named(workspace):
    # The agent gets too little of the processors to unwind so many deep stacks.
    program = NEWEST.scenario("throughput", busy=8 * os.cpu_count(), idle=0, depth=4000, seconds=1)
    run = record_by_attach(workspace, program, "--rate", 4000)
    [process] = run.recording.json("info")["processes"]
    lost_ns = sum(loss["cpu_ns"] for loss in process["losses"])
    assert process["cpu_ns"] + lost_ns == near(run.truth["user_ns"] + run.truth["kernel_ns"])
    report = " ".join(run.recording.text("report").split())
    reasons = [loss["reason"] for loss in process["losses"] if loss["samples"]]
    assert [reason for reason in reasons if reason in report] == reasons != []


# Settings under which the runtime can give only one tier of code to a scenario's hot methods.
ONE_TIER = [
    ("unoptimised", "steady", {"DOTNET_TC_CallCounting": "0", "DOTNET_TC_OnStackReplacement": "0"}),
    ("optimised", "steady", {"DOTNET_TieredCompilation": "0"}),
    ("precompiled", "framework", {"DOTNET_TieredCompilation": "0"}),
    ("optimised", "framework", {"DOTNET_TieredCompilation": "0", "DOTNET_ReadyToRun": "0"}),
]


def tier_shares(run, *options):
    tiers = by_name(run.recording.json("report", "--tiers", *options)["tiers"], "self")
    managed = {tier: tiers.get(tier, 0) for tier in ("unoptimised", "precompiled", "optimised")}
    return {tier: cpu_ns / sum(managed.values()) for tier, cpu_ns in managed.items()}


@pytest.mark.parametrize("tier, scenario, variables", ONE_TIER, ids=[f"{row[1]}-{row[0]}" for row in ONE_TIER])
def test_tiers_match_the_runtimes_settings(workspace, runtime, tier, scenario, variables):
    run = record_by_attach(workspace, runtime.scenario(scenario, seconds=0.4), variables=variables)
    assert tier_shares(run)[tier] > 0.9


def test_a_hot_loop_is_optimised_by_default(workspace, runtime, record):
    run = record(workspace, runtime.scenario("steady", seconds=0.6))
    assert tier_shares(run, "--focus", "Scenarios.Burn.Steps")["optimised"] > 0.8

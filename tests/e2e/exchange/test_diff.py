"""`diff`, on stacks whose changes are known and on real programs."""

import random

import pytest

from checks import MILLISECOND
from error_checks import assert_error
from testbed.programs import MONO, NEWEST
from testbed.recording import Recording, record_by_launch
from testbed.tracing import trace_by_launch

OLD = "main;parse 5000\nmain;save 3000\nmain;gone 1000\nmain;steady 990\nmain;rare 10\n"
NEW = "main;parse 5600\nmain;other;parse 100\nmain;save 2000\nmain;steady 1040\nmain;rare 10\nmain;added 400\n"


@pytest.fixture
def diff(workspace):
    def diff(*options, old=OLD, new=NEW):
        (workspace.folder / "old.folded").write_text(old)
        (workspace.folder / "new.folded").write_text(new)
        return workspace.clrscope("diff", "old.folded", "new.folded", *options)

    return diff


def test_the_table_has_what_got_slower_and_faster_and_marks_noise(diff):
    assert [line.split() for line in diff().succeed().stdout.splitlines()[2:13]] == [
        "In all, by samples: from 10,000 to 9,150, -8.5%.".split(),
        [],
        ["Change", "Old", "New", "Slower"],
        ["+7.0%", "+700", "5,000", "5,700", "parse"],
        ["+4.0%", "+400", "0", "400", "added"],
        ["+0.5%", "+50", "990", "1,040", "~", "steady"],
        [],
        ["Change", "Old", "New", "Faster"],
        ["-10.0%", "-1,000", "1,000", "0", "gone"],
        ["-10.0%", "-1,000", "3,000", "2,000", "save"],
        [],
    ]


@pytest.mark.parametrize("percent, fails", [("6.9", True), ("7", False), ("5%", True), ("0", True), ("50", False)])
def test_the_gate_fails_above_its_share_of_the_old_total(diff, percent, fails):
    process = diff("--fail-above", percent)
    assert process.wait() == fails and "parse" in process.stdout
    if fails:
        assert_error(process, "parse grew by over")


def test_the_gate_passes_noise_and_never_an_empty_side(diff):
    diff("--fail-above", 5, old="a 10\nb 10\n", new="a 16\nb 4\n").succeed()
    diff("--fail-above", 0, "--ignore", "parse", "--ignore", "added").succeed()
    assert_error(diff("--fail-above", 5, "--focus", "prase"), "has nothing to compare")


def test_two_samplings_of_one_program_differ_by_noise(workspace, diff):
    chance = random.Random(6)

    def sampled():
        return "".join(f"m{number} {sum(chance.random() < 0.02 for _ in range(5000))}\n" for number in range(100))

    diff(old=sampled(), new=sampled()).succeed()
    methods = Recording(workspace, "old.folded").json("diff", "new.folded", "--top", 0)["methods"]
    assert len(methods) == 100 and sum(not method["within_noise"] for method in methods) <= 1
    assert all(30 < method["noise"] < 55 for method in methods)


@pytest.mark.parametrize(
    "options, cause",
    [
        (["third"], "two files"),
        (["-o", "a.txt"], ".html"),
        (["--fail-above", "-1"], "from 0"),
        (["--fail-above", ""], "give a percentage"),
        (["--top", "-1"], "top"),
    ],
)
def test_wrong_usage(diff, options, cause):
    assert_error(diff(*options), cause, code=2)


def test_the_page_of_a_real_difference_is_written_and_spares_its_inputs(workspace, real):
    page = workspace.folder / "diff.html"
    real.text("diff", real.path, "-o", page)
    assert page.read_text().lower().startswith("<!doctype html>")
    (workspace.folder / "old.html").write_text(OLD)
    (workspace.folder / "new.folded").write_text(NEW)
    assert_error(workspace.clrscope("diff", "old.html", "new.folded", "-o", "old.html"), "would overwrite", code=2)


def test_a_recording_does_not_differ_from_itself_or_its_export(real):
    assert "No method changed" in real.text("diff", real.path, "--fail-above", 0)
    path = real.workspace.new_path(".speedscope.json")
    real.text("export", "-o", path)
    if real.json("info")["metrics"][0] == "cpu":
        assert "No method changed" in real.text("diff", path)
    else:
        assert_error(real.workspace.clrscope("diff", real.path, path), "cannot be compared")


def test_exported_nanoseconds_are_not_taken_for_samples(workspace, real):
    real.text("export", "-o", workspace.folder / "base.folded")
    assert_error(workspace.clrscope("diff", "base.folded", real.path, "--fail-above", 5), "cannot be compared")


def test_more_work_on_coreclr_is_found_by_its_cpu_time(workspace):
    old, new = (record_by_launch(workspace, NEWEST.scenario("steady", seconds=seconds)) for seconds in (0.2, 0.8))
    first = old.recording.json("diff", new.recording.path, "--managed-only")["methods"][0]
    assert first["name"].startswith("Scenarios.Burn.") and not first["within_noise"]
    grown = new.truth["cpu_ns"] - old.truth["cpu_ns"]
    assert first["new"] - first["old"] == pytest.approx(grown, rel=0.15, abs=40 * MILLISECOND)


def test_traces_of_mono_are_compared_exactly(workspace):
    programs = (MONO.traced("Moving").under("env", f"CALLS={calls}") for calls in (300, 301))
    old, new = (trace_by_launch(workspace, program, "--include", "Traced.Moving.Check") for program in programs)
    [method] = old.recording.json("diff", new.recording.path, "--by", "calls")["methods"]
    assert (method["old"], method["new"], method["within_noise"]) == (300, 301, False)

"""Which calls a watch shows, how it writes them, and what it says when it cannot."""

import re
import signal
import stat

import pytest

from checks import MILLISECOND
from error_checks import assert_error
from testbed.programs import MONO, NEWEST
from testbed.tracing import run_again, start_gated
from testbed.waiting import wait_until
from testbed.watching import attach_watcher, calls_in_file, watch_by_launch

PLACE = "Traced.Orders.Place"

each_kind_of_runtime = pytest.mark.parametrize("kind", [NEWEST, MONO], ids=str)


def orders(watched):
    return [call["arguments"]["order"] for call in watched.calls]


@each_kind_of_runtime
def test_slower_than_keeps_the_slow_calls_with_their_true_durations(workspace, kind, watch):
    watched = watch(workspace, kind.traced("Orders"), PLACE, "--slower-than", "110ms")
    durations = {str(call["arguments"]["order"]): call["duration_ns"] / MILLISECOND for call in watched.calls}
    # The first call also waits for the JIT.
    assert 0.99 < min(durations[order] / watched.truth[order] for order in watched.truth) < 1.1
    assert min(durations.values()) > 110 and len(durations) < 10


@each_kind_of_runtime
def test_threw_keeps_the_failures_and_joins_with_slower_than(workspace, kind):
    watched = watch_by_launch(workspace, kind.traced("Orders"), PLACE, "--threw", "--locals")
    assert [call["exception"]["Message"] for call in watched.calls] == ["order 600", "order 700"]
    if kind is MONO:
        assert "locals are unavailable" in watched.messages and watched.calls[0]["locals"]["doubled"]["$unread"]
    else:
        assert [call["locals"]["doubled"] for call in watched.calls] == [1200, 1400]
    both = watch_by_launch(workspace, kind.traced("Orders"), PLACE, "--threw", "--slower-than", "110ms")
    assert orders(both) == [600]


@each_kind_of_runtime
def test_limit_ends_the_watch_and_the_program_goes_on(workspace, kind):
    target = start_gated(workspace, kind.traced("Orders"))
    for _ in range(2):
        watcher = attach_watcher(workspace, target.pid, PLACE, "--limit", 3)
        assert len(run_again(target, "now")) == 4
        assert re.findall(r"order = (\d+)", watcher.succeed().stdout) == ["0", "1", "2"]


@each_kind_of_runtime
def test_the_rate_cap_accounts_for_every_call(workspace, kind):
    watched = watch_by_launch(workspace, kind.traced("Orders"), PLACE, "--rate", 20)
    dropped = int(re.search(r"Dropped ([\d,]+) calls over the rate cap", watched.messages)[1].replace(",", ""))
    assert len(watched.calls) + dropped == 2000
    assert 20 <= len(watched.calls) < 400


def test_text_is_readable_and_cannot_drive_the_terminal(workspace):
    target = start_gated(workspace, NEWEST.traced("Values"))
    watcher = attach_watcher(workspace, target.pid, "Traced.Values.Texts", "--limit", 1)
    json_watcher = workspace.clrscope("watch", "*.Texts", "--json", "--", *NEWEST.traced("Values").command)
    run_again(target, "now")
    heading, *lines = watcher.succeed().stdout.splitlines()
    assert re.fullmatch(r"[\d:.]{12} Traced\.Values\.Texts\(.*\) [\d.]+ [num]s, thread \d+ \(.*\)", heading)
    assert lines[:3] == ['  text = "größer 😀"', '  empty = ""', "  none = null"]
    assert lines[4:] == [r'  control = "\x1b[2J\n\"\xc2\x9b\xe2\x80\xae"', "  returned null"]
    assert not set(watcher.stdout + json_watcher.succeed().stderr) & set("\x1b\x9b\u202e")


def test_a_file_of_values_is_its_owners_alone_even_if_it_was_not(workspace):
    path = workspace.folder / "calls.json"
    path.write_text("earlier\n" * 1000)
    path.chmod(0o644)
    workspace.clrscope(
        "watch", PLACE, "--threw", "--json", "-o", path, "--", *NEWEST.traced("Orders").command
    ).succeed()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert len(calls_in_file(path)) == 2


@each_kind_of_runtime
def test_the_call_that_ends_the_program_is_shown(workspace, kind):
    def watch_it_end():
        path = workspace.new_path(".json")
        watcher = workspace.clrscope("watch", "*.Fail", "--json", "-o", path, "--", *kind.traced("Unhandled").command)
        assert watcher.wait() != 0
        return calls_in_file(path)

    # The program is not held up for it, so on a busy machine it is sometimes lost, as docs/watch.md says.
    [call] = watch_it_end() or watch_it_end() or watch_it_end()
    assert (call["arguments"], call["exception"]["Message"]) == ({"reason": "for good"}, "for good")


@each_kind_of_runtime
def test_a_pattern_that_matches_nothing_suggests_near_names(workspace, kind):
    target = start_gated(workspace, kind.traced("Orders"))
    for glob in ("Orders.Place", "Traced.Orders.Plaec", "traced.orders.place"):
        assert_error(workspace.clrscope("watch", glob, "-p", target.pid), f"Near names: {PLACE}")


def test_a_watch_that_fails_leaves_an_earlier_file_as_it_was(workspace):
    path = workspace.folder / "calls.txt"
    path.write_text("earlier\n")
    watcher = workspace.clrscope("watch", "Nothing", "-o", path, "--", *NEWEST.traced("Choices").command)
    assert_error(watcher, "no method matches 'Nothing'")
    assert path.read_text() == "earlier\n"


def test_a_reader_that_goes_away_ends_the_watch(workspace):
    target = start_gated(workspace, NEWEST.traced("Orders"))
    pipeline = workspace.start("sh", "-c", f'"$0" watch {PLACE} -p {target.pid} | head -n 1', workspace.tool)
    wait_until(lambda: "Probes are in" in pipeline.stderr, "the probes")
    run_again(target, "now")
    assert PLACE in pipeline.succeed().stdout


def test_a_dormant_mono_says_how_to_start_it_for_other_methods(workspace):
    target = start_gated(workspace, MONO.traced("Orders", dormant="watch=Traced.Values.*"))
    assert_error(workspace.clrscope("watch", PLACE, "-p", target.pid), "dormant,watch=")
    watcher = attach_watcher(workspace, target.pid, "Traced.Values.Outer")
    watcher.signal(signal.SIGINT)
    assert "Showed 0 calls" in watcher.succeed().stderr


@pytest.mark.parametrize(
    "options, cause",
    [
        ([], "watch takes a GLOB"),
        (["X", "--slower-than", "soon"], "soon"),
        (["X", "--limit", "0"], "--limit"),
        (["X", "--depth", "99"], "--depth"),
        (["X", "--rate", "-1"], "--rate"),
    ],
)
def test_wrong_options_start_nothing(workspace, options, cause):
    assert_error(workspace.clrscope("watch", *options, "--", "touch", "started"), cause, code=2)
    assert not (workspace.folder / "started").exists()

"""Stack snapshots, against what System.Diagnostics.StackTrace sees."""

import pytest


@pytest.fixture
def run(profiled, runtime):
    return profiled(runtime, "snapshots", "Snapshots", expects_log=True)


def assert_ends_with(snapshot, truth):
    """The snapshot also has the frames that the subject entered after it looked."""
    assert snapshot["functions"][-len(truth["functions"]) :] == truth["functions"]
    assert not snapshot["is_truncated"]


@pytest.mark.parametrize("place", ["current", "thrown"])
def test_a_thread_walks_its_own_stack(run, place):
    [snapshot], [truth] = run.seen(place), run.truth(place)
    assert_ends_with(snapshot, truth)


@pytest.mark.parametrize("place", ["waiting", "spinning", "others"])
def test_other_threads_are_walked_together_and_alone(run, place):
    [truth] = run.truth(place)
    [seen] = [thread for thread in run.seen("thread") if thread["id"] == truth["thread"]]
    assert_ends_with(seen["among all"], truth)
    assert_ends_with(seen["alone"], truth)
    assert_ends_with(seen["among all"] | {"functions": seen["at addresses"]}, truth)


def test_a_limit_drops_the_outermost_frames_and_says_so(run):
    [by_limit] = run.seen("limits")
    whole = by_limit.pop("exact")
    assert_ends_with(whole, run.truth("deep")[0])
    sizes = {limit: snapshot["size"] for limit, snapshot in by_limit.items()}
    assert sizes == {"default": 1024, "one less": whole["size"] - 1, "zero": 0}
    for snapshot in by_limit.values():
        assert snapshot["is_truncated"]
        assert snapshot["functions"] == whole["functions"][: len(snapshot["functions"])]


def test_threads_without_a_managed_stack(run):
    assert run.seen("ended") == ["CORPROF_E_STACKSNAPSHOT_INVALID_TGT_THREAD"]
    assert run.seen("native") == [{"functions": [], "size": 0, "is_truncated": False}]


def test_a_suspension_stops_the_program_until_its_scope_is_left(run):
    assert run.seen("suspension") == [{"status": "S_OK", "progress": 0, "nested": "CORPROF_E_SUSPENSION_IN_PROGRESS"}]


def test_two_threads_and_the_collector_take_turns(run):
    statuses = run.seen("raced")
    assert len(statuses) == 40
    # A busy machine can keep a thread from its turn for a second.
    assert set(statuses) - {"CORPROF_E_SUSPENSION_IN_PROGRESS"} == {"S_OK"}
    assert statuses.count("S_OK") >= 30


def test_refusals_give_their_cause(run):
    assert run.seen("before start") == ["CORPROF_E_RUNTIME_UNINITIALIZED"]
    assert run.seen("without flag") == ["CORPROF_E_INCONSISTENT_WITH_FLAGS"]
    assert run.seen("log") == ["a stack snapshot needs EventMask::enable_stack_snapshot. Add it to the event mask."]

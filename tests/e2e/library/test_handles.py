"""The program's GC handles, and the profiler's own, against weak references."""

import pytest


@pytest.fixture
def run(profiled, runtime):
    return profiled(runtime, "handles", "Handles")


def test_the_programs_handle_is_announced(run):
    [[handle, target]] = run.truth("handle")
    story = [event for event in run.seen("handle") if event[1] == handle]
    created = story.index(["created", handle, target])
    assert story[created + 1] == ["destroyed", handle]


def test_each_type_of_handle_holds_its_object_as_it_should(run):
    made, collected, replaced, reset = run.truth("living")
    assert all(made)
    assert collected[0] == 0 and collected[1] not in (0, made[1]) and collected[2] == made[2]
    assert replaced == [0, 0, made[2]]
    assert reset == [0, 0, 0]
    assert run.seen("held") == [made, collected, [0, made[2], 0], reset]

"""What the runtime says about itself, and its environment variables."""

import pytest

VARIABLES = {"SHORT": "ü", "LONG": "x" * 5000, "EMPTY": ""}


@pytest.fixture
def run(profiled, runtime):
    return profiled(runtime, "environment", "Variables", **VARIABLES)


def test_initialisation_hands_over_the_highest_version(run, runtime):
    [seen] = run.seen("runtime")
    assert seen["info_version"] == {8: 14, 9: 15, 10: 15}[runtime.major_version]
    assert seen["is_core"]
    assert ".".join(map(str, seen["version"])) == run.truth("runtime")[0]


def test_variables_are_read_whole(run):
    assert dict(run.seen("variable")) == VARIABLES | {"UNSET": None}


def test_the_program_sees_changed_variables(run):
    assert run.truth("variables") == [["grüß 😀", None]]


def test_checkpoints_carry_their_values(run):
    assert run.seen("values") == [[1, 2**63 - 1]]

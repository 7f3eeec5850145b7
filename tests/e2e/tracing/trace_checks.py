"""Assertions that several files of the tests of tracing make."""

import re

from testbed.recording import Run


def plain(name: str) -> str:
    """Without generic arguments and parameters."""
    return re.sub(r"<[^()]*?>|\(.*", "", name)


def calls_in(run: Run, start: str) -> dict[str, int]:
    """By the rest of the plain name."""
    calls = run.recording.calls()
    return {plain(name).removeprefix(start): calls[name] for name in calls if name.startswith(start)}


def assert_counts_equal(run: Run, start: str) -> None:
    seen = {name.removeprefix("Box."): count for name, count in calls_in(run, start).items()}
    assert {name: seen.get(name) for name in run.truth["counts"]} == run.truth["counts"] != {}

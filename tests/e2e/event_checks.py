"""Compares a recording of the program Events with what that program counted."""

from collections.abc import Iterable

from testbed.recording import Run
from testbed.stacks import Stacks


def by_site(stacks: Stacks, owner: str, sites: Iterable[str]) -> dict[str, int]:
    return {site: stacks.through(f"Symptoms.{owner}.{site}(").total for site in sites}


def assert_events_match(run: Run) -> None:
    parts = [
        ("alloc", "allocated", "Allocating", 0.1),
        ("heap", "kept", "Keeping", 0.1),
        ("exception", "thrown", "Throwing", 0),
        ("lock", "waited_ns", "Contending", 0.05),
    ]
    for metric, part, owner, tolerance in parts:
        truth = run.truth["result"][part]
        found = by_site(run.recording.stacks(by=metric), owner, truth)
        assert all(abs(found[site] / truth[site] - 1) <= tolerance for site in truth), (metric, found, truth)
    counts = run.truth["result"]
    assert run.recording.json("report")["gc"]["collections"] == counts["after"]["count"] - counts["before"]["count"]

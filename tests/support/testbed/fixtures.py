"""Fixtures that several suites use."""

from collections.abc import Iterator

import pytest

from testbed.workspace import Workspace


@pytest.fixture
def workspace() -> Iterator[Workspace]:
    with Workspace() as workspace:
        yield workspace


@pytest.fixture(scope="session")
def shared_workspace() -> Iterator[Workspace]:
    """For what several tests read."""
    with Workspace() as opened:
        yield opened

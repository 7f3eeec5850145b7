"""Fixtures that the conftest.py of several suites import."""

from collections.abc import Iterator

import pytest

from testbed.workspace import Workspace


@pytest.fixture
def workspace() -> Iterator[Workspace]:
    with Workspace() as workspace:
        yield workspace

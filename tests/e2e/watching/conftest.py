"""Fixtures for the tests of watch."""

import pytest

from testbed.watching import watch_by_attach, watch_by_launch


@pytest.fixture(scope="session", params=[watch_by_launch, watch_by_attach], ids=["launch", "attach"])
def watch(request):
    return request.param

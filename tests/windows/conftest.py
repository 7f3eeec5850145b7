"""Fixtures for the tests of the Windows build."""

import pytest

from testbed.recording import record_by_attach, record_by_launch
from testbed.windows import RUNTIMES, UNDER_WINE, WindowsWorkspace, windows_machine

pytest.register_assert_rewrite("error_checks", "event_checks", "stack_checks", "trace_checks")


def pytest_configure(config):
    config.addinivalue_line("markers", "under_wine: needs Linux beside it, or a system folder that it may write")


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if UNDER_WINE or not item.get_closest_marker("under_wine")]


@pytest.fixture(scope="session")
def machine():
    with windows_machine() as variables:
        yield variables


@pytest.fixture
def workspace(machine):
    with WindowsWorkspace(machine) as workspace:
        yield workspace


@pytest.fixture(params=RUNTIMES, ids=str)
def runtime(request):
    return request.param


@pytest.fixture(params=[record_by_launch, record_by_attach], ids=["launch", "attach"])
def record(request):
    return request.param

"""Fixtures that run the test profilers on real runtimes."""

import functools

import pytest

from testbed.subjects import SubjectRun


@pytest.fixture(scope="session")
def start_subject(shared_workspace):
    """For a test that talks to the subject. It ends with `finish()`. Other keywords are environment variables."""

    def start(runtime, profiler, subject, *, attach=False, **variables):
        return SubjectRun(shared_workspace, runtime, profiler, subject, variables, attach)

    return start


@pytest.fixture(scope="session")
def profiled(start_subject):
    """A finished run, which tests share. With `attach`, the subject calls Truth.AwaitAttach()."""

    @functools.cache
    def run(runtime, profiler, subject, *, attach=False, expects_log=False, **variables):
        started = start_subject(runtime, profiler, subject, attach=attach, **variables)
        if attach:
            started.process.wait_for_line("attach")
            assert started.attach() == 0
        return started.finish(expects_log=expects_log)

    return run


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The count of calls comes after the tests that make them."""
    items.sort(key=lambda item: item.path.name == "test_reach.py")

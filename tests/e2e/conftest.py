"""Fixtures for the end-to-end tests."""

import functools
import os
import pwd

import pytest

from testbed import layout
from testbed.programs import MONO, RUNTIMES
from testbed.recording import record_by_attach, record_by_launch
from testbed.tracing import trace_by_attach, trace_by_launch
from testbed.workspace import Workspace

pytest.register_assert_rewrite("checks", "error_checks", "export_checks", "stack_checks")


@pytest.fixture(scope="session", params=RUNTIMES, ids=str)
def runtime(request):
    return request.param


@pytest.fixture(scope="session", params=[*RUNTIMES, MONO], ids=str)
def any_runtime(request):
    return request.param


@pytest.fixture(scope="session", params=[record_by_launch, record_by_attach], ids=["launch", "attach"])
def record(request):
    return request.param


@pytest.fixture(scope="session")
def output_alone(shared_workspace):
    """What a command prints with no profiler. Each command is run once."""
    return functools.cache(shared_workspace.output_of)


@pytest.fixture(scope="session")
def public_folder():
    with Workspace() as opened:
        opened.folder.chmod(0o755)
        yield opened.folder


@pytest.fixture(scope="session")
def installed(shared_workspace, public_folder):
    """A tree that was installed in one place and moved to another, where every user can read it."""
    shared_workspace.output_of("cmake", "--install", layout.BUILD, "--prefix", public_folder / "first")
    return (public_folder / "first").rename(public_folder / "moved here")


@pytest.fixture(scope="session")
def public_runtimes(public_folder):
    return {runtime: runtime.copy_to(public_folder) for runtime in RUNTIMES}


@pytest.fixture
def plain_workspace(installed):
    """Its processes have no privileges: they are nobody's, or one's own when one is not root."""
    with Workspace(installed / "bin/clrscope", pwd.getpwnam("nobody") if os.geteuid() == 0 else None) as opened:
        yield opened


@pytest.fixture(scope="session", params=[trace_by_launch, trace_by_attach], ids=["launch", "attach"])
def trace(request):
    return request.param

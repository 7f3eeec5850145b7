"""Recordings of real programs, for the tests of exports and imports."""

import pytest

from testbed.compiler import compile_command
from testbed.programs import MONO, NEWEST
from testbed.recording import start_recorder
from testbed.tracing import trace_by_launch


@pytest.fixture(scope="session", params=["compiler", "mono", "trace"])
def real(request, shared_workspace):
    if request.param == "compiler":
        return start_recorder(shared_workspace, "--", *compile_command(shared_workspace.folder, 2)).finish()
    if request.param == "mono":
        return trace_by_launch(shared_workspace, MONO.traced("Frames"), verb="record").recording
    return trace_by_launch(shared_workspace, NEWEST.traced("Choices"), "--small").recording

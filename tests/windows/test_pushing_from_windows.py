"""A continuous recording on Windows, with its periods sent through WinHTTP."""

import pytest

from testbed.periods import Periods
from testbed.pyroscope import HANG_UP, Answer, Pyroscope
from testbed.windows import NEWEST

WORK = "Scenarios.Steady.Work("


def test_each_period_is_kept_and_pushed_despite_failures(workspace):
    program = NEWEST.scenario("steady", seconds=1)
    workspace.environment |= {"PYROSCOPE_AUTH_TOKEN": "t0ken", "http_proxy": ""}
    with Pyroscope(HANG_UP, Answer(503)) as server:
        options = ("--push", server.url, "--tenant", "team-a")
        periods = Periods.start(workspace, "300ms", *options, "--", *program.command).finish()
    assert len(server.requests) - 2 == len(server.accepted) == len(periods.files) > 1
    credentials = {(request.headers["authorization"], request.headers["x-scope-orgid"]) for request in server.requests}
    assert credentials == {("Bearer t0ken", "team-a")}
    work_ns = server.stacks().through(WORK).total
    assert work_ns == periods.merged.stacks().through(WORK).total
    assert work_ns == pytest.approx(program.measurements(periods.process)["cpu_ns"], rel=0.25)

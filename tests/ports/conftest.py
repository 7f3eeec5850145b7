"""Fixtures for the tests of other kinds of Linux."""

import pytest

pytest.register_assert_rewrite("checks", "error_checks", "event_checks", "stack_checks", "trace_checks")


@pytest.fixture(params=[8, 10], ids="net{}".format)
def version(request):
    return request.param

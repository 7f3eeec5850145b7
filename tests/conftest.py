"""What every suite of pytest shares."""

pytest_plugins = ["testbed.fixtures"]

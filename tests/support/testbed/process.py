"""A child process of a test, for the system that the tests run on."""

import sys

from testbed.process_base import Argument

if sys.platform == "win32":
    from testbed.windows_process import Process
else:
    from testbed.linux_process import Process

__all__ = ["Argument", "Process"]

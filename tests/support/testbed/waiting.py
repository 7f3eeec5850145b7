"""Waits for a condition, with a limit that only a hang reaches."""

import os
import time
from collections.abc import Callable
from typing import TypeVar

PATIENCE_SECONDS = float(os.environ.get("TEST_PATIENCE", 120))

Found = TypeVar("Found")


def wait_until(find: Callable[[], Found | None], what: str, seconds: float = PATIENCE_SECONDS) -> Found:
    """Returns the first true value that `find` gives."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds:g} s for {what}")
        time.sleep(0.02)
    return found

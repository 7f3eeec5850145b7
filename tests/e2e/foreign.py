"""Runs tests/programs/native/foreign_profiler.c, which does what its class id says."""

import re

from testbed import layout
from testbed.process import Argument, Process

FOREIGN = layout.PROGRAMS / "libforeign.so"

_BEHAVIOURS = (
    "answers_value",
    "fails_to_create",
    "lacks_callback2",
    "lacks_callback3",
    "asks_for_flags",
    "detaches",
    "ends_the_process",
    "declines_the_root",
)


def class_id(behaviour: str = "answers_value", value: int = 0) -> str:
    return f"{value:08X}-{_BEHAVIOURS.index(behaviour):04X}-4000-8000-00000000F00D"


def run_foreign(behaviour: str = "answers_value", value: int = 0, library: Argument = FOREIGN) -> list[Argument]:
    """clrscope's arguments, up to the target."""
    return ["run", "--profiler", library, "--clsid", class_id(behaviour, value)]


def said(process: Process, what: str) -> list[tuple[int, str]]:
    """The process id and the rest of each line that the profiler began with `what`."""
    return [(int(pid), rest) for pid, rest in re.findall(rf"foreign: (\d+) {what} (.*)", process.stderr)]

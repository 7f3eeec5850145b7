"""Reads the stacks, with their time in ns, from dotnet-trace's speedscope export."""

import json
from collections import Counter
from pathlib import Path

from testbed.stacks import Stack, Stacks


def read_stacks(path: Path) -> Stacks:
    document = json.loads(path.read_text())
    names = [frame["name"].rpartition("!")[2] for frame in document["shared"]["frames"]]
    times: Counter[Stack] = Counter()
    for thread in document["profiles"]:
        stack: list[str] = []
        since_ms = 0.0
        for event in thread["events"]:
            if stack and event["at"] > since_ms:
                times[tuple(stack)] += round((event["at"] - since_ms) * 10**6)
            since_ms = event["at"]
            if event["type"] == "O":
                stack.append(names[event["frame"]])
            else:
                stack.pop()
    return Stacks(dict(times))

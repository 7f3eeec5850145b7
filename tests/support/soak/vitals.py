"""What the service holds while no tool is attached, and how much of each may be added to."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from soak.service import Service
from testbed import procfs

KB = 1024
MB = 1024 * KB
# The runtime maps its compiled code and the tables beside it from this file.
CODE_FILE = "doublemapper"

Vitals = dict[str, int]


@dataclass(frozen=True)
class Gauge:
    key: str
    name: str
    unit: str = ""
    # What comes and goes with the load.
    slack: int = 0
    for_each_rewrite: float = 0

    def allowance(self, rewrites: int) -> int:
        return self.slack + round(self.for_each_rewrite * rewrites)

    def text(self, amount: int, sign: str = "") -> str:
        return f"{round(amount / KB):{sign},} KB" if self.unit else f"{amount:{sign},}"


GAUGES = (
    Gauge("agent_threads", "the agent's threads"),
    Gauge("threads", "other threads", slack=3),
    Gauge("masked_threads", "other threads that block signals"),
    Gauge("timers", "timers"),
    Gauge("descriptors", "file descriptors"),
    Gauge("handles", "GC handles", slack=100),
    Gauge("mappings", "mappings, but for code", slack=60),
    Gauge("agent_heap", "the agent's heap", "KB", slack=64 * KB, for_each_rewrite=300),
    # A thread that a watch has met holds 2 MB of it until it ends, and the pool has eight.
    Gauge("agent_mapped", "the agent's address space", "KB", slack=20 * MB),
    Gauge("agent_resident", "the resident part of that", "KB", slack=256 * KB),
    Gauge("managed_heap", "the managed heap", "KB", slack=2 * MB),
    Gauge("other_heap", "the runtime's native heap", "KB", slack=8 * MB, for_each_rewrite=100 * KB),
    Gauge("code", "the runtime's code", "KB", slack=4 * MB, for_each_rewrite=100 * KB),
    Gauge("code_mappings", "mappings of code", slack=300, for_each_rewrite=5),
    Gauge("resident", "resident memory", "KB", slack=32 * MB, for_each_rewrite=200 * KB),
)


def read_vitals(service: Service) -> Vitals:
    """The least of some readings, since a request may have a thread or memory for a moment."""
    readings = [_reading(service) for _ in range(3)]
    return {key: min(reading[key] for reading in readings) for key in readings[0]}


def overgrown(before: Vitals, after: Vitals, rewrites: int) -> list[Gauge]:
    return [gauge for gauge in GAUGES if after[gauge.key] - before[gauge.key] > gauge.allowance(rewrites)]


def _reading(service: Service) -> Vitals:
    told: Vitals = service.ask("/vitals")
    pid = service.process.pid
    status = _status(Path(f"/proc/{pid}"))
    mappings = Counter(CODE_FILE in line for line in Path(f"/proc/{pid}/maps").read_text().splitlines())
    threads = [thread for task in Path(f"/proc/{pid}/task").iterdir() if (thread := _status(task))]
    others = [thread for thread in threads if not thread["Name"].startswith("clrscope-")]
    return told | {
        "agent_threads": len(threads) - len(others),
        "threads": len(others),
        "masked_threads": sum(int(thread["SigBlk"], 16) != 0 for thread in others),
        "timers": len(procfs.timers(pid)),
        "descriptors": len(procfs.open_files(pid)),
        "mappings": mappings[False],
        "code_mappings": mappings[True],
        "code": int(status["RssShmem"].split()[0]) * KB,
        "resident": int(status["VmRSS"].split()[0]) * KB,
    }


def _status(folder: Path) -> dict[str, str]:
    try:
        lines = (folder / "status").read_text().splitlines()
    except procfs.GONE:
        return {}
    return {key: value for key, _, value in (line.partition(":\t") for line in lines)}

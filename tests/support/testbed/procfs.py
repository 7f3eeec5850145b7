"""What the kernel says about a process."""

import os
import re
from contextlib import suppress
from pathlib import Path

CONTROL_THREAD = "clrscope-ctl"
GONE = (FileNotFoundError, ProcessLookupError)


def thread_names(pid: int) -> list[str]:
    names = []
    for task in Path(f"/proc/{pid}/task").iterdir():
        with suppress(*GONE):
            names.append((task / "comm").read_text().rstrip("\n"))
    return names


def open_files(pid: int) -> list[str]:
    files = []
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(*GONE):
            files.append(os.readlink(link))
    return files


def timers(pid: int) -> list[str]:
    return [line for line in Path(f"/proc/{pid}/timers").read_text().splitlines() if line.startswith("ID:")]


def sampling_traces(pid: int) -> list[str]:
    """The timers, perf events and threads that the agent has only while it records."""
    threads = [name for name in thread_names(pid) if name.startswith("clrscope-") and name != CONTROL_THREAD]
    return timers(pid) + [name for name in open_files(pid) if "perf_event" in name] + threads


def has_agent(pid: int) -> bool:
    return "libclrscope-agent" in _text_unless_gone(pid, "maps")


def command_line(pid: int) -> str:
    return _text_unless_gone(pid, "cmdline").replace("\0", " ")


def cpu_ns(pid: int) -> int:
    """User and kernel time of all threads, to the nearest 10 ms."""
    user, kernel = _status_after_name(pid)[11:13]
    return (int(user) + int(kernel)) * 10**9 // os.sysconf("SC_CLK_TCK")


def main_thread_cpu_ns(pid: int) -> int:
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0])


def agent_cpu_ns(pid: int) -> int:
    """The part of `cpu_ns` that the agent's living threads have used."""
    total = 0
    for task in Path(f"/proc/{pid}/task").iterdir():
        with suppress(*GONE):
            if (task / "comm").read_text().startswith("clrscope-"):
                total += int((task / "schedstat").read_text().split()[0])
    return total


def timed_threads(pid: int) -> list[str]:
    """The names of those that a timer signals."""
    ids = re.findall(r"^notify: signal/tid\.(\d+)", _text_unless_gone(pid, "timers"), re.MULTILINE)
    return [_text_unless_gone(pid, f"task/{each}/comm").strip() for each in ids]


def peak_resident_bytes(pid: int) -> int:
    return _bytes_in_status(pid, "VmHWM")


def anonymous_bytes(pid: int) -> int:
    return _bytes_in_status(pid, "RssAnon")


def is_alive(pid: int) -> bool:
    with suppress(*GONE):
        return _status_after_name(pid)[0] != "Z"
    return False


def parent_of(pid: int) -> int:
    return int(_status_after_name(pid)[1])


def session_members(session: int) -> list[int]:
    """The living processes of a session, orphans included."""
    members = []
    for pid in (int(name) for name in os.listdir("/proc") if name.isdigit()):
        with suppress(*GONE, PermissionError):
            if os.getsid(pid) == session and is_alive(pid):
                members.append(pid)
    return members


def perf_events_allowed(privileged: bool) -> bool:
    """Whether a child of this process may sample its own user time with perf events."""
    unfiltered = "Seccomp:\t0" in Path("/proc/self/status").read_text()
    return unfiltered and (privileged or int(Path("/proc/sys/kernel/perf_event_paranoid").read_text()) <= 2)


def _text_unless_gone(pid: int, file: str) -> str:
    """A process may end between being listed and being asked about."""
    with suppress(*GONE):
        return Path(f"/proc/{pid}/{file}").read_text()
    return ""


def _status_after_name(pid: int) -> list[str]:
    return Path(f"/proc/{pid}/stat").read_text(errors="replace").rpartition(")")[2].split()


def _bytes_in_status(pid: int, field: str) -> int:
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"{field}:")[2].split()[0]) << 10

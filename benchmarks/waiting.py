"""How near `record -e wall` comes to what a program measured of its own waits, and what the agent spends on it."""

from benchmarks.support.table import Table, judged
from testbed.programs import ALL_RUNTIMES, MONO, NEWEST, Mono, Runtime
from testbed.recording import record_by_attach
from testbed.workspace import Workspace

WAITS = {
    "one long wait": ("InMonitorEnter", "InMonitorWait", "InTaskResult", "InSemaphore", "InSocketRead", "InFileRead"),
    "waits of 40 to 90 ms": ("LongSleep", "TimedLock", "InPoll", "InNanosleep"),
    "sleeps of 1 ms": ("ShortSleep",),
}


def run(quick: bool) -> list[Table]:
    milliseconds = 300 if quick else 5000
    errors = [_errors(runtime, milliseconds) for runtime in ALL_RUNTIMES]
    costs = [_cost(parked, milliseconds) for parked in (1, 2000)]
    return [
        Table(f"The worst error of any wait, over {milliseconds} ms:", ["runtime", *WAITS], errors),
        Table("The agent's threads, with `-e wall`:", ["idle threads", "share of one processor"], costs),
    ]


def _errors(runtime: Runtime | Mono, milliseconds: int) -> list[str]:
    with Workspace() as workspace:
        recorded = record_by_attach(workspace, runtime.symptom("Waiting", ms=milliseconds), "-e", "wall")
        stacks = recorded.recording.stacks(by="wall")
    spent: dict[str, int] = recorded.truth["result"]["spent"]
    worst = [
        max((stacks.through(f"Symptoms.Waiting.{method}(").total / spent[method] - 1 for method in methods), key=abs)
        for methods in WAITS.values()
    ]
    name = "Mono" if runtime is MONO else f".NET {runtime.major_version}"
    return [name, *(judged(f"{error:+.1%}", abs(error) <= 0.05, True) for error in worst)]


def _cost(parked: int, milliseconds: int) -> list[str]:
    with Workspace() as workspace:
        recorded = record_by_attach(workspace, NEWEST.symptom("Waiting", ms=milliseconds, parked=parked), "-e", "wall")
        [process] = recorded.recording.json("info")["processes"]
    return [f"{parked:,}", f"{process['agent_cpu_ns'] / process['duration_ns']:.1%}"]

"""Runs benchmarks and prints their tables. scripts/benchmark starts it, once everything is installed."""

import argparse
import signal
import sys
from collections.abc import Callable

from benchmarks import (
    accuracy,
    awaits,
    callbacks,
    continuous,
    events,
    footprint,
    mono,
    page,
    scale,
    slowdown,
    stacks,
    tiers,
    tracing,
    waiting,
    watch,
)
from benchmarks.support import machine, results_page
from benchmarks.support.table import Table

BENCHMARKS: dict[str, Callable[[bool], list[Table]]] = {
    "accuracy": accuracy.run,
    "slowdown": slowdown.run,
    "continuous": continuous.run,
    "events": events.run,
    "waiting": waiting.run,
    "stacks": stacks.run,
    "footprint": footprint.run,
    "tiers": tiers.run,
    "tracing": tracing.run,
    "mono": mono.run,
    "watch": watch.run,
    "awaits": awaits.run,
    "scale": scale.run,
    "page": page.run,
    "callbacks": callbacks.run,
}


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*")
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--write", action="store_true")
    options = parser.parse_intermixed_args()
    # Leaves through the workspaces, which end the processes that they started.
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    for name in options.names or BENCHMARKS:
        print(f"==> Measuring: {name}", file=sys.stderr)
        versions = {"callbacks": machine.compiler} | dict.fromkeys(("mono", "watch", "scale", "page"), machine.runtimes)
        setting = machine.describe(versions.get(name, machine.profilers)())
        if options.quick:
            setting += " **A quick run: too short for its figures and verdicts to mean anything.**"
        results = "\n\n".join([*map(str, BENCHMARKS[name](options.quick)), setting])
        print(f"## {name.capitalize()}\n\n{results}\n", flush=True)
        if options.write:
            results_page.replace_results(name, results)


if __name__ == "__main__":
    main()

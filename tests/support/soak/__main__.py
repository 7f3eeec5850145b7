"""Reads the soak's options, runs it and prints its figures."""

import argparse
import signal
import sys
import time

from benchmarks.support.load import Load
from soak import plan
from soak.fault import Fault
from soak.run import soak
from soak.service import Service
from testbed import layout
from testbed.programs import MAJOR_VERSIONS, Runtime
from testbed.workspace import Workspace

CHECKED_REQUESTS_A_SECOND = 200


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/soak", description="Attaches to a loaded service again and again.")
    add = parser.add_argument
    add("--minutes", type=float, default=20, help="20 by default; longer if the attaches need it")
    add("--count", type=int, default=500, help="attaches after the warm-up; 500 by default")
    add("--runtime", type=int, choices=MAJOR_VERSIONS, default=MAJOR_VERSIONS[-1], help="the newest by default")
    add("--seed", type=int, default=1, help="of the order; 1 by default")
    add("--server-gc", action="store_true", help="run the service with the server collector")
    add("--pause", type=int, default=0, metavar="MS", help="between two requests on each of wrk's connections")
    add("--no-rewrites", action="store_true", help="leave out trace, watch and --async")
    add("--patience", type=float, default=30, metavar="SECONDS", help="what counts as a hang; 30 by default")
    add("--no-build", action="store_true", help="install and build nothing")
    options = parser.parse_args()
    if options.count < 1 or options.minutes < 0 or options.pause < 0 or options.patience <= 0:
        parser.error("--count and --patience must be above 0, and --minutes and --pause not below")
    return options


def run(workspace: Workspace, options: argparse.Namespace) -> None:
    started = time.monotonic()
    service = Service(workspace, Runtime(options.runtime), options.patience, options.server_gc)
    service.load(CHECKED_REQUESTS_A_SECOND)
    wrk = Load(workspace, service.process, at_most_seconds=10**6, path="/orders/20", pause_ms=options.pause)
    commands = plan.commands_without(["trace", "watch", "--async"] if options.no_rewrites else [])

    def tell(step: str) -> None:
        print(f"{time.monotonic() - started:6.1f} s  {step}", file=sys.stderr)

    figures = soak(service, layout.TOOL, commands, options.count, options.minutes * 60, options.seed, tell)
    unchecked = wrk.requests()
    wrk.stop()
    service.finish()
    counts = figures.counts
    caption = (
        f".NET {options.runtime}, {'server' if options.server_gc else 'workstation'} GC, seed {options.seed}, "
        f"{(time.monotonic() - started) / 60:.1f} minutes. {options.count} attaches: {counts['record']} of `record`, "
        f"{counts['trace']} of `trace` and {counts['watch']} of `watch`.\n{counts['killed']} were killed, "
        f"{counts['at_once']} ran at once with others, {counts['refused']} of those were refused, and "
        f"{counts['rewrites']} rewrote methods.\nNone of {unchecked + service.answers:,} requests failed, "
        f"and the answers to {service.answers:,} were checked."
    )
    print(figures.table(caption))
    figures.check_growth()


def main() -> int:
    options = read_options()
    # The service and wrk would outlive it otherwise.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with Workspace() as workspace:
            run(workspace, options)
    except (Fault, ChildProcessError) as fault:
        print(f"error: {fault}\n  Run it again with --seed {options.seed} for the same order.", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())

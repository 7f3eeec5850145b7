"""What `record --async` adds to an await that suspends and resumes, by the number of methods that await it."""

import json

from benchmarks.support.table import Table
from testbed.process import Argument
from testbed.programs import RUNTIMES, Program
from testbed.workspace import Workspace

DEPTHS = (0, 4, 16, 64)


def run(quick: bool) -> list[Table]:
    rounds, milliseconds = (1, 700) if quick else (3, 2000)
    with Workspace() as workspace:

        def resume_ns(program: Program, *options: Argument) -> float:
            def once() -> float:
                recorder: tuple[Argument, ...] = (
                    workspace.tool,
                    "record",
                    "-o",
                    workspace.new_path(".clrscope"),
                    *options,
                    "--",
                )
                return float(json.loads(workspace.output_of(*recorder, *program.command).splitlines()[-1])["result"])

            return min(once() for _ in range(rounds))

        rows = []
        for runtime in RUNTIMES:
            programs = [runtime.symptom("Resuming", depth=depth, ms=milliseconds) for depth in DEPTHS]
            plain = resume_ns(programs[0])
            added = (f"+{resume_ns(program, '--async') - plain:.0f}" for program in programs)
            rows.append([f".NET {runtime.major_version}", f"{plain:.0f}", *added])
    header = ["runtime", "without `--async`", *(f"{depth} awaiters" for depth in DEPTHS)]
    caption = f"Nanoseconds to suspend and resume an async method while recording; the best of {rounds} turns:"
    return [Table(caption, header, rows)]

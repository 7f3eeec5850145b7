"""How whole each profiler's stacks are on the SDK's C# compiler."""

from statistics import fmean

from benchmarks.support import nettrace, perf_data
from benchmarks.support.perf_maps import PerfMapWorkspace
from benchmarks.support.profilers import Clrscope, DotnetTrace, Perf
from benchmarks.support.table import NOT_APPLICABLE, Table, judged
from testbed.compiler import compile_command
from testbed.recording import Recording

DOTNET_TRACE_DEPTH = 100
KERNEL_DEPTH = 127


def run(quick: bool) -> list[Table]:
    classes = 10 if quick else 600
    with PerfMapWorkspace() as workspace:
        command = compile_command(workspace.folder, classes)
        ours = Recording(workspace, Clrscope().launch(workspace, *command)).stacks(by="samples")
        depths = [sample.depth for sample in nettrace.read_samples(DotnetTrace().launch(workspace, *command))]
        perf_file = Perf().launch(workspace, *workspace.with_perf_map, *command)
        chains = [sample.frames for sample in perf_data.read_samples(workspace, perf_file)]

    rooted, unknown = ours.share_rooted(), ours.share_through("[unknown]")
    rows = [
        ["target", "", "≥ 99.5%", "≤ 1%", "", ""],
        [
            "clrscope",
            f"{ours.total:,}",
            judged(f"{rooted:.2%}", rooted >= 0.995),
            judged(f"{unknown:.2%}", unknown <= 0.01),
            "counted as `[unknown]`",
            f"{ours.share_through('[truncated]'):.2%} `[truncated]`",
        ],
        [
            "dotnet-trace",
            f"{len(depths):,}",
            *[NOT_APPLICABLE] * 3,
            f"{fmean(depth >= DOTNET_TRACE_DEPTH for depth in depths):.2%} at {DOTNET_TRACE_DEPTH} frames",
        ],
        [
            "perf",
            f"{len(chains):,}",
            f"{fmean(map(_reaches_entry, chains)):.2%}",
            f"{fmean(any(map(_is_unknown, chain)) for chain in chains):.2%}",
            f"{fmean(any(map(_is_unnamed_method, chain)) for chain in chains):.2%}",
            f"{fmean(len(chain) >= KERNEL_DEPTH for chain in chains):.2%} at {KERNEL_DEPTH} frames",
        ],
    ]
    header = ["profiler", "stacks", "reach the entry", "hold `[unknown]`", "hold an unnamed precompiled method", "cut"]
    return [Table(f"The C# compiler on {classes} generated classes, from its start:", header, rows)]


def _reaches_entry(chain: tuple[perf_data.Frame, ...]) -> bool:
    # Frame pointers end in glibc, at the function that called the program's main or a thread's start routine.
    if len(chain) < 2 or not chain[0].file.endswith("/libc.so.6"):
        return False
    return not (chain[1].in_kernel or chain[1].file == chain[0].file or _is_unknown(chain[1]))


def _is_unknown(frame: perf_data.Frame) -> bool:
    """As in clrscope, an address in a known file is not unknown, even without a symbol."""
    return frame.symbol == perf_data.UNKNOWN and (frame.file == perf_data.UNKNOWN or frame.is_in_perf_map)


def _is_unnamed_method(frame: perf_data.Frame) -> bool:
    return frame.symbol == perf_data.UNKNOWN and frame.is_precompiled

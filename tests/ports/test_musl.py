"""The build for Alpine on the real musl runtimes."""

import json
import re
import shutil
import signal
from pathlib import Path

import pyte
import pytest
from checks import MILLISECOND, WORK, assert_goes_inert, assert_phases_match, assert_saw_steady_work
from error_checks import assert_error
from checks import assert_unharmed, let_work, needs_namespaces
from event_checks import assert_events_match
from foreign import run_foreign, said
from musl_root import LOADER, MuslRoot
from stack_checks import assert_chains_are_exact
from trace_checks import assert_counts_equal

from testbed import layout, procfs
from testbed.programs import Runtime
from testbed.recording import Recording, attach, record_by_attach, record_by_launch, start_recorder
from testbed.tracing import trace_by_attach, trace_by_launch
from testbed.waiting import wait_until
from testbed.watching import watch_by_attach, watch_by_launch, wrong_moving_calls
from testbed.workspace import Workspace

RID = "linux-musl-x64"
BUILD = layout.BUILD / RID
HOME = layout.DEPS / RID
LIBRARIES = BUILD / "lib/clrscope" / RID
MUSL = f"{LOADER.name}!"
NEWEST = Runtime(10, HOME, BUILD / "programs")


@pytest.fixture
def runtime(version):
    return Runtime(version, HOME, BUILD / "programs")


@pytest.fixture
def workspace(workspace):
    workspace.tool = BUILD / "bin/clrscope"
    return workspace


@pytest.fixture
def bare_root(workspace):
    """With an installation, and not the build tree."""
    prefix = workspace.folder / "installed"
    workspace.output_of("cmake", "--install", BUILD, "--prefix", prefix)
    with MuslRoot(prefix, HOME, NEWEST.programs) as root:
        root.tool = prefix / "bin/clrscope"
        yield root


def share_from_main(stacks):
    whole = [stack for stack in stacks if stack[0].startswith(MUSL) and stack[1:2] == ("dotnet!main",)]
    return sum(stacks.values[stack] for stack in whole) / stacks.total


@pytest.mark.parametrize("name", ["libclrscope-agent.so", "libclrscope-loader.so"])
def test_what_a_program_loads_needs_only_musl_and_exports_only_its_entry_point(workspace, name):
    def symbols(file, kind):
        lines = workspace.output_of("nm", "--dynamic", kind, file).splitlines()
        return {line.split()[-1] for line in lines if line.split()[-2] != "w"}

    dynamic = workspace.output_of("readelf", "--dynamic", LIBRARIES / name)
    assert re.findall(r"NEEDED.*\[(.*)\]", dynamic) == ["libc.so"]
    # musl refuses to load a library with initial-exec thread-local storage after start-up.
    assert "STATIC_TLS" not in dynamic
    assert symbols(LIBRARIES / name, "--defined-only") == {"DllGetClassObject"}
    assert {"malloc"} <= symbols(LIBRARIES / name, "--undefined-only") <= symbols(LOADER, "--defined-only")


@pytest.mark.parametrize("record", [record_by_launch, record_by_attach], ids=["launch", "attach"])
def test_shares_match_the_threads_cpu_clock(workspace, runtime, record):
    run = record(workspace, runtime.scenario("phases", seconds=2))
    assert_phases_match(run)
    in_musl = run.recording.stacks().through("Scenarios.Phases.Memcpy(", "Scenarios.Phases.SystemCalls(")
    assert in_musl.share_through(MUSL) > 0.5 and share_from_main(in_musl.through(MUSL)) > 0.99


def test_stacks_are_whole_through_musl_which_has_no_unwind_tables(workspace, runtime):
    assert workspace.output_of("readelf", "--debug-dump=frames", LOADER).count(" FDE ") < 20
    stacks = record_by_launch(workspace, runtime.scenario("stacks", seconds=1.5)).recording.stacks(by="samples")
    assert_chains_are_exact(stacks)
    assert share_from_main(stacks.through("Scenarios.Stacks.Round(")) > 0.99
    assert stacks.through("Scenarios.Stacks.SortLeaf(").share_through(f"{MUSL}qsort") == 1


def test_events_match_what_the_program_counted(workspace, version):
    program = Runtime(version, HOME).symptom("Events", shuffled=int(version == 8))
    assert_events_match(record_by_attach(workspace, program, "-e", "all"))


def test_chaos_is_unharmed_by_recordings_that_come_and_go(workspace, runtime):
    program = runtime.scenario("chaos")
    target = program.start(workspace)
    for _ in range(8):
        recorder = attach(workspace, target.pid, "--rate", 4000)
        let_work(target.pid, 200 * MILLISECOND)
        stacks = recorder.stop().stacks().through("Scenarios.Chaos.")
        # One activity works on threads that it starts, and another recurses past the longest stack that is kept.
        roots = (f"Scenarios.Chaos.{method}" for method in ("Repeat(", "Run(", "StartThread.lambda"))
        assert stacks.share_through(*roots, "[truncated]") > 0.9
        assert stacks.share_through("[truncated]") < 0.5
    assert_goes_inert(target.pid)
    assert procfs.thread_names(target.pid).count(procfs.CONTROL_THREAD) == 1
    assert_unharmed(program.finish(target))


def test_fifty_attaches_leave_the_program_healthy(workspace):
    program = NEWEST.scenario("steady", gated=1, seconds=0.3)
    target = program.start(workspace)
    open_files = []
    for _ in range(50):
        attach(workspace, target.pid).stop()
        open_files.append(len(procfs.open_files(target.pid)))
    assert open_files[-1] <= open_files[0] + 1

    recorder = attach(workspace, target.pid)
    target.send("go\n")
    truth = program.measurements(target)
    assert_saw_steady_work(recorder.stop().stacks(), truth["cpu_ns"])
    program.finish(target)


def test_a_thread_at_the_end_of_its_stack_is_unharmed(workspace, runtime):
    run = record_by_launch(workspace, runtime.scenario("stack-end"), "--rate", 4000)
    assert run.truth["rounds"] == 180
    assert run.recording.stacks().through("libscenarios.so!scenarios_spin_at_stack_end").total > 0


def test_a_stack_overflow_keeps_its_trace(workspace, runtime):
    command = ("prlimit", "--core=0", *runtime.scenario("stack-end", overflow=1).command)
    tool = start_recorder(workspace, "--rate", 4000, "--", *command).process
    assert tool.wait() == 128 + signal.SIGABRT
    assert "Stack overflow" in tool.stderr and "at Scenarios.StackEnd.Descend()" in tool.stderr


def test_a_thread_with_musls_small_stack_is_sampled(workspace):
    run = record_by_attach(workspace, NEWEST.scenario("threads", seconds=0, each_ms=200))
    stacks = run.recording.stacks("--thread", "native-worker")
    assert stacks.total == pytest.approx(run.truth["threads"]["native-worker"], rel=0.2)
    assert stacks.share_through("libscenarios.so!burn") > 0.99


def test_the_agents_threads_have_the_stack_that_the_runtime_expects(workspace):
    target = NEWEST.scenario("steady", gated=1).start(workspace)
    attach(workspace, target.pid).stop()
    process = Path(f"/proc/{target.pid}")
    assert_goes_inert(target.pid)
    [thread] = [task for task in process.glob("task/*") if (task / "comm").read_text() == f"{procfs.CONTROL_THREAD}\n"]
    call = wait_until(lambda: (thread / "syscall").read_text().split()[1:], "the thread to block")
    pointer = int(call[-2], 16)
    starts = [int(line.partition("-")[0], 16) for line in (process / "maps").read_text().splitlines()]
    assert pointer - max(start for start in starts if start <= pointer) > 1536 * 1024


@pytest.mark.parametrize("trace", [trace_by_launch, trace_by_attach], ids=["launch", "attach"])
def test_calls_are_counted_exactly(workspace, runtime, trace):
    assert_counts_equal(trace(workspace, runtime.traced("Shapes"), "--small"), "Traced.Shapes.")


@pytest.mark.parametrize("watch", [watch_by_launch, watch_by_attach], ids=["launch", "attach"])
def test_watched_values_stay_right_while_the_collector_moves_them(workspace, runtime, watch):
    workspace.environment["CALLS"] = "300"
    calls = watch(workspace, runtime.traced("Moving"), "*.Moving.Check", "--rate", 1_000_000, "--depth", 3).calls
    assert sorted(call["arguments"]["number"] for call in calls) == list(range(300))
    assert wrong_moving_calls(calls) == []


def test_a_profiler_built_on_the_library_can_throw_and_catch(workspace):
    workspace.output_of("cmake", "--install", BUILD, "--prefix", "installed")
    options = ("-G", "Ninja", "--toolchain", layout.ROOT / f"cmake/toolchains/{RID}.cmake")
    package = f"-DCMAKE_PREFIX_PATH={workspace.folder}/installed"
    workspace.output_of("cmake", "-S", Path(__file__).with_name("thrower"), "-B", "thrower", *options, package)
    workspace.output_of("cmake", "--build", "thrower")
    program = NEWEST.scenario("steady", seconds=0)
    variables = {
        "CORECLR_ENABLE_PROFILING": "1",
        "CORECLR_PROFILER": "{0C0FFEE0-7A11-4E57-9B1D-5D0C8E2F6A34}",
        "CORECLR_PROFILER_PATH": f"{workspace.folder}/thrower/libthrower.so",
    }
    target = program.start(workspace, variables)
    program.finish(target)
    assert "threw: across threads" in target.stderr


def test_run_loads_a_profiler_by_launch_and_by_attach(workspace, runtime):
    run = run_foreign(library=NEWEST.programs / "libforeign.so")
    program = runtime.scenario("children", count=1, seconds=0)
    tool = workspace.clrscope(*run, "--", *program.command).succeed()
    truth = program.measurements(tool)
    assert [pid for pid, _ in said(tool, "initialised")] == [truth["pid"], truth["children"][0]["pid"]]

    program = runtime.scenario("steady", gated=1, seconds=0)
    target = program.start(workspace)
    workspace.clrscope(*run, "--client-data", "A", "-p", target.pid).succeed()
    program.finish(target)
    assert said(target, "initialised") == [(target.pid, "- - data=41")]


def test_the_glibc_tool_reads_a_recording_as_the_static_one_does(workspace):
    recording = record_by_launch(workspace, NEWEST.scenario("steady", seconds=0.3)).recording
    with Workspace() as with_glibc:
        elsewhere = Recording(with_glibc, recording.path)
        assert RID in elsewhere.text("info")
        assert elsewhere.stacks().through(WORK).total > 0
        assert elsewhere.json("report", "--top", 0) == recording.json("report", "--top", 0)


def test_the_glibc_tool_profiles_a_musl_program_once_it_has_that_agent(workspace):
    prefix = workspace.folder / "installed"
    workspace.output_of("cmake", "--install", layout.BUILD, "--prefix", prefix)
    workspace.tool = prefix / "bin/clrscope"
    program = NEWEST.scenario("steady", seconds=0.3)
    for target in (["--", *program.command], ["-p", program.gated().start(workspace).pid]):
        assert_error(start_recorder(workspace, *target).process, f"scripts/build --target {RID}\n")

    shutil.copytree(LIBRARIES, prefix / "lib/clrscope" / RID)
    for record in (record_by_launch, record_by_attach):
        run = record(workspace, program)
        assert_saw_steady_work(run.recording.stacks(), run.truth["cpu_ns"])


@needs_namespaces
def test_without_glibc_a_program_is_listed_and_recorded_by_name(bare_root, runtime):
    program = runtime.scenario("steady")
    target = program.start(bare_root)
    [row] = json.loads(bare_root.clrscope("ps", "--json").succeed().stdout)
    recording = start_recorder(bare_root, "-n", "Scenarios", "-d", "500ms").finish()
    truth = program.finish(target)
    assert [row[key] for key in ("pid", "version", "user")] == [truth["pid"], truth["runtime"], "alpinist"]
    assert share_from_main(recording.stacks().through(WORK)) > 0.99


@needs_namespaces
def test_without_glibc_names_keep_their_letters(bare_root):
    (bare_root.folder / "names.folded").write_text("Größe.計算() 3\n")
    assert "Größe.計算()" in bare_root.clrscope("report", "names.folded").succeed().stdout


@needs_namespaces
def test_without_glibc_top_draws_its_screen(bare_root):
    NEWEST.scenario("steady").start(bare_root)
    top = bare_root.clrscope("top", "-n", "Scenarios", columns=100, variables={"TERM": "linux"})

    def shows(text):
        assert top.running, top
        screen = pyte.Screen(100, 40)
        pyte.Stream(screen).feed(top.stdout)
        return any(text in line for line in screen.display)

    wait_until(lambda: shows("Scenarios.Burn.Steps(int)"), "the hot method")
    top.send("/größe")
    wait_until(lambda: shows("filter größe"), "the filter")
    top.send("\nq")
    top.succeed()


def test_a_launched_program_does_not_inherit_the_tools_locale_path(workspace):
    for given in ({}, {"LOCPATH": "/mine"}):
        tool = NEWEST.scenario("steady", gated=1).under(workspace.tool, "record", "--").start(workspace, given)
        [program] = tool.descendants()
        assert re.findall("LOCPATH=([^\0]*)", Path(f"/proc/{program}/environ").read_text()) == list(given.values())


def test_the_static_tool_names_the_build_for_a_glibc_program(workspace):
    recorder = start_recorder(workspace, "--", *Runtime(10).scenario("exit").command)
    assert_error(recorder.process, "scripts/build --target linux-x64\n")

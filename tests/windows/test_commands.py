"""Each command of clrscope.exe, on the real Windows runtimes."""

import gzip
import json
import re
import shutil
import signal

import pytest
from error_checks import assert_error
from trace_checks import assert_counts_equal

from testbed import layout
from testbed.recording import Recording, attach, record_by_launch, start_recorder
from testbed.tracing import trace_by_attach, trace_by_launch
from testbed.waiting import wait_until
from testbed.watching import watch_by_attach, watch_by_launch, wrong_moving_calls
from testbed.windows import BUILD, LIBRARIES, NATIVE_TESTS, NEWEST, TOOL, windows_path
from testbed.workspace import Workspace

WORK = "Scenarios.Steady.Work("
HOT = "Scenarios.Burn.Steps(int)"
JIT_LOG = NATIVE_TESTS / "jit-log.dll"
SYSTEM_LIBRARY = re.compile(
    r"(kernel32|advapi32|ntdll|msvcrt|dbghelp|winhttp|api-ms-win-core-[\w-]+)\.dll", re.IGNORECASE
)


@pytest.mark.under_wine
@pytest.mark.parametrize("file", [TOOL, LIBRARIES / "clrscope-agent.dll", LIBRARIES / "clrscope-loader.dll"])
def test_only_the_systems_libraries_are_needed(file):
    with Workspace() as linux:
        headers = linux.output_of("x86_64-w64-mingw32-objdump", "-p", file)
    needed = re.findall(r"DLL Name: (.*)", headers)
    assert "KERNEL32.dll" in needed and [name for name in needed if not SYSTEM_LIBRARY.fullmatch(name)] == []
    assert re.findall(r"^\t\[ *\d+\] (\w+)$", headers, re.MULTILINE) == ([] if file == TOOL else ["DllGetClassObject"])


def test_ps_lists_a_program_and_record_finds_it_by_name(workspace, runtime):
    program = runtime.scenario("steady")
    target = program.start(workspace)
    [row] = [row for row in json.loads(workspace.clrscope("ps", "--json").succeed().stdout) if row["pid"] == target.pid]
    recording = start_recorder(workspace, "-n", "Scenarios", "-d", "300ms").finish()
    truth = program.finish(target)
    assert [row[key] for key in ("pid", "name", "version")] == [truth["pid"], "Scenarios", truth["runtime"]]
    assert (row["runtime"], row["obstacle"], row["command"][-1]) == ("CoreCLR", None, "steady")
    assert row["user"] != "?" and recording.stacks().through(WORK).total > 0


def assert_five_hot_files(workspace, recording):
    workspace.clrscope("export", recording.path, "--format", "hot", "-o", workspace.folder / "hot").succeed()
    files = {file.name: file.read_text("utf-8") for file in (workspace.folder / "hot").iterdir()}
    assert len(files) == 5
    # A count includes callees, so its callers lead it by any sample that they have elsewhere.
    rows = (line.split("\t") for line in files["Result.HotFunctions.txt"].splitlines()[1:])
    counts = {name: int(count) for count, name in rows}
    assert counts[HOT] > 0.8 * max(counts.values()), files


def test_ctrl_c_ends_an_attach_and_the_export_names_the_hot_method(workspace, runtime):
    program = runtime.scenario("steady")
    target = program.start(workspace)
    assert_five_hot_files(workspace, attach(workspace, target.pid).stop())
    program.finish(target)


@pytest.mark.under_wine
def test_ctrl_c_typed_at_a_console_does_the_same(workspace):
    target = NEWEST.scenario("steady").start(workspace)
    recording = Recording(workspace, workspace.folder / "typed.clrscope")
    tool = workspace.clrscope("record", "-p", target.pid, "-o", recording.path, columns=100)
    wait_until(lambda: workspace.is_sampling(target.pid, recording.path), "samples")
    tool.send("\x03")
    tool.succeed()
    assert_five_hot_files(workspace, recording)
    assert target.running


def test_fifty_attaches_leave_the_program_healthy(workspace):
    program = NEWEST.scenario("steady", gated=1, seconds=1)
    target = program.start(workspace)

    def facts_after(attaches):
        for _ in range(attaches):
            start_recorder(workspace, "-p", target.pid, "-d", "20ms").finish()
        return workspace.facts_of(target.pid)

    early, late = facts_after(5), facts_after(45)
    assert late.threads <= early.threads + 2 and 0 < late.handles <= early.handles + 8
    recorder = attach(workspace, target.pid)
    target.send("go\n")
    truth = program.measurements(target)
    assert recorder.stop().stacks().through(WORK).total == pytest.approx(truth["cpu_ns"], rel=0.15)
    program.finish(target)


def test_a_killed_tool_leaves_the_program_to_the_next(workspace):
    program = NEWEST.scenario("steady")
    target = program.start(workspace)
    first = attach(workspace, target.pid)
    assert_error(start_recorder(workspace, "-p", target.pid).process, "already being recorded by process")
    first.process.end()
    assert attach(workspace, target.pid).stop().stacks().through(WORK).total > 0
    assert first.recording.stacks().through(WORK).total > 0
    program.finish(target)


@pytest.mark.parametrize("command", [["record"], ["run", "--profiler", JIT_LOG]], ids=["record", "run"])
def test_no_call_comes_before_the_runtime_listens_again(workspace, command):
    server = workspace.start(NATIVE_TESTS / "slow-runtime.exe")
    server.wait_for_line("ready")
    workspace.note_ready(server)
    workspace.clrscope("ps").succeed()
    assert_error(workspace.clrscope(*command, "-p", server.pid), "E_FAIL")
    assert set(server.stdout.split()) == {"ready", "request"}


@pytest.mark.parametrize("trace", [trace_by_launch, trace_by_attach], ids=["launch", "attach"])
def test_calls_are_counted_exactly(workspace, runtime, trace):
    assert_counts_equal(trace(workspace, runtime.traced("Shapes"), "--small"), "Traced.Shapes.")


@pytest.mark.parametrize("watch", [watch_by_launch, watch_by_attach], ids=["launch", "attach"])
def test_watched_values_stay_right_while_the_collector_moves_them(workspace, runtime, watch):
    workspace.environment["CALLS"] = "300"
    calls = watch(workspace, runtime.traced("Moving"), "*.Moving.Check", "--rate", 1_000_000, "--depth", 3).calls
    assert sorted(call["arguments"]["number"] for call in calls) == list(range(300))
    assert wrong_moving_calls(calls) == []


def test_top_prints_snapshots(workspace):
    target = NEWEST.scenario("steady").start(workspace)
    top = workspace.clrscope("top", "-p", target.pid)
    wait_until(lambda: HOT in top.stdout, "the hot method")
    top.signal(signal.SIGINT)
    top.succeed()


def test_child_processes_are_recorded(workspace):
    run = record_by_launch(workspace, NEWEST.scenario("children", count=2, seconds=0.2))
    pids = [run.truth["pid"], *(child["pid"] for child in run.truth["children"])]
    assert sorted(each["pid"] for each in run.recording.json("info")["processes"]) == sorted(pids)


def test_a_program_records_itself_with_the_variables_of_env(workspace):
    path = workspace.folder / "själv.clrscope"
    lines = workspace.clrscope("env", "record", "-o", path).succeed().stdout.splitlines()
    program = NEWEST.scenario("steady", seconds=0.3)
    variables = dict(line.split("=", 1) for line in lines)
    truths = [program.finish(program.start(workspace, variables)) for _ in range(2)]
    for file in (path, path.with_stem(f"själv-{truths[1]['pid']}")):
        assert Recording(workspace, file).stacks().through(WORK).total > 0


def test_run_loads_a_profiler_by_launch(workspace, runtime):
    tool = workspace.clrscope("run", "--profiler", JIT_LOG, "--", *runtime.scenario("steady", seconds=0).command)
    assert "Loaded jit-log.dll into Scenarios" in tool.succeed().stderr
    assert "jit Scenarios.Program.Main(" in tool.stderr


def test_run_loads_a_profiler_by_attach(workspace, runtime):
    program = runtime.scenario("steady", gated=1, seconds=0.1)
    target = program.start(workspace)
    data = workspace.folder / "data"
    data.write_bytes(b"x" * 50_000)
    workspace.clrscope("run", "--profiler", JIT_LOG, "--client-data-file", data, "-p", target.pid).succeed()
    program.finish(target)
    assert f"jit {WORK}" in target.stderr and "jit Scenarios.Program.Main(" not in target.stderr


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (NEWEST.programs / "Scenarios/Scenarios.dll", "is a managed assembly"),
        (NEWEST.programs / "Scenarios/libscenarios.dll", "does not export DllGetClassObject"),
        (layout.ROOT / "README.md", "is not a DLL"),
        (BUILD / "none.dll", "no such file"),
    ],
    ids=["managed", "no entry point", "text", "missing"],
)
def test_run_says_what_is_wrong_with_a_profiler(workspace, file, cause):
    assert_error(workspace.clrscope("run", "--profiler", file, "--", "cmd"), cause)


def test_paths_and_arguments_keep_their_spaces_and_letters(workspace):
    home = workspace.folder / "Größe 計算 😀"
    for part in ("bin", "lib"):
        shutil.copytree(BUILD / part, home / part)
    shutil.copytree(NEWEST.programs / "Scenarios", home / "mein Programm")
    workspace.tool = home / "bin/clrscope.exe"
    assembly, path = home / "mein Programm/Scenarios.dll", home / "Aufnahme é.clrscope"

    tool = workspace.clrscope("record", "-o", path, "--", NEWEST.dotnet, assembly, "steady", "seconds=0.2").succeed()
    assert "Aufnahme é.clrscope" in tool.stderr
    recording = Recording(workspace, path)
    assert recording.json("info")["processes"][0]["command"][1] == windows_path(assembly)
    recording.text("export", "--format", "hot", "-o", home / "heiße Dateien")
    assert len(list((home / "heiße Dateien").iterdir())) == 5

    target = NEWEST.scenario("steady").start(workspace)
    assert attach(workspace, target.pid).stop().stacks().through(WORK).total > 0


def test_a_command_gets_its_arguments_as_they_were_given_and_gives_its_exit_code(workspace):
    words = ["", "a b", 'say "hi"', "back\\", "two \\\\", '\\"', "ü計😀", "%PATH%", "a&b", "\t", "*"]
    tool = start_recorder(workspace, "--", NATIVE_TESTS / "print-arguments.exe", *words).process
    assert tool.wait() == 7 and tool.stdout.split("\n")[:-1] == words


def test_errors_name_the_cause(workspace):
    def assert_refused(cause, *arguments, variables=None):
        assert_error(workspace.clrscope(*arguments, variables=variables), cause)

    assert_refused("no such process", "record", "-p", 999_996)
    assert_refused("cannot start nothing-here: no such file", "record", "--", "nothing-here")
    assert_refused("Start an assembly with dotnet", "record", "--", NEWEST.programs / "Scenarios/Scenarios.dll")
    assert_refused("Create its folder", "record", "-o", "no\\folder.clrscope", "--", "cmd")
    assert_refused("is a directory", "report", workspace.folder)
    other = {"COR_ENABLE_PROFILING": "1", "COR_PROFILER": "{5F0C1B7E-8A43-4D0B-9C55-2E7A6D91B3F4}"}
    assert_refused("$env:COR_ENABLE_PROFILING = $null", "record", "--", "cmd", variables=other)
    target = NEWEST.scenario("steady", gated=1).start(workspace, {"DOTNET_EnableDiagnostics": "0"})
    assert_refused("started with DOTNET_EnableDiagnostics=0", "record", "-p", target.pid)


@pytest.mark.under_wine
def test_a_recording_made_on_one_system_opens_on_the_other(workspace):
    from testbed.programs import NEWEST as ON_LINUX

    with Workspace() as linux:
        for made_in, read_in, runtime in ((workspace, linux, NEWEST), (linux, workspace, ON_LINUX)):
            made = record_by_launch(made_in, runtime.scenario("steady", seconds=0.3)).recording
            read = Recording(read_in, made.path)
            assert read.stacks().through(WORK).total > 0
            for command in (["report", "--top", 0], ["report", "--tree"], ["report", "--threads"]):
                assert read.json(*command)["total"] == made.json(*command)["total"]
            assert read.text("diff", read.path).strip()
            for ending, unpack in ((".folded", bytes), (".speedscope.json", bytes), (".pb.gz", gzip.decompress)):
                exports = [workspace.folder / (name + ending) for name in ("made", "read")]
                made.text("export", "-o", exports[0])
                read.text("export", "-o", exports[1])
                assert unpack(exports[0].read_bytes()) == unpack(exports[1].read_bytes())

"""`clrscope run` says why a profiler was not loaded, and the program runs on."""

import pwd
import shutil

import pytest

from checks import needs_root
from error_checks import assert_error
from foreign import FOREIGN, class_id, run_foreign, said
from testbed import layout, subjects
from testbed.programs import NEWEST
from testbed.recording import attach
from testbed.waiting import wait_until
from testbed.workspace import Workspace

E_FAIL = 0x80004005
EXIT = NEWEST.scenario("exit")
# Offsets in an ELF file, and two of its machines.
MACHINE = 18
ARM64, X86 = b"\xb7\0", b"\x03\0"

FOR_BOTH = {
    "dependency": (
        run_foreign(library=layout.PROGRAMS / "libforeign-dependent.so"),
        "the dynamic linker says: libscenarios.so: cannot open shared object file",
    ),
    "symbol": (run_foreign(library=layout.PROGRAMS / "libforeign-undefined.so"), "undefined symbol: absent_variable"),
    "class-id": (
        ["run", "--profiler", FOREIGN, "--clsid", str(subjects.CLASS_ID)],
        f"wrong class id: its DllGetClassObject refused {subjects.CLASS_ID} with E_FAIL",
    ),
    "library-class-id": (run_foreign(library=layout.TEST_PROFILERS), "with CLASS_E_CLASSNOTAVAILABLE"),
    "constructor": (run_foreign("fails_to_create", 0x8007000E), "its initialisation failed with E_OUTOFMEMORY"),
    "failed": (run_foreign(value=0x80070057), "its initialisation failed with E_INVALIDARG (0x80070057)"),
    "declined": (run_foreign(value=0x80131375), "it declined with CORPROF_E_PROFILER_CANCEL_ACTIVATION"),
    "too-old": (
        ["run", "--profiler", layout.TEST_PROFILERS, "--clsid", str(subjects.CLASS_ID)],
        "a runtime that is too old for it",
    ),
    "no-interface": (run_foreign(value=0x80004002), "the runtime is too old for it"),
    "no-callbacks": (run_foreign("lacks_callback2"), "does not implement ICorProfilerCallback2"),
}
FOR_ATTACH = {
    "no-callback3": (run_foreign("lacks_callback3"), "it is not attachable"),
    "not-implemented": (run_foreign(value=0x80004001), "it is not attachable"),
    "flags": (run_foreign("asks_for_flags", 0x20000), "it asks for event flags or calls that are not allowed after"),
    "immutable-flags": (run_foreign("asks_for_flags", 0x800000), "event flags that are not allowed after attach"),
}


def harness_variables(workspace):
    return {"TEST_PROFILER": "needs-future-runtime", "TEST_NOTES": "/dev/null", "GCOV_PREFIX": str(workspace.folder)}


@pytest.mark.parametrize("arguments, cause", FOR_BOTH.values(), ids=FOR_BOTH)
def test_a_launched_program_runs_without_it(workspace, runtime, arguments, cause):
    tool = workspace.clrscope(
        *arguments, "--", *runtime.scenario("echo").command, variables=harness_variables(workspace)
    )
    tool.send("still here")
    tool.close_input()
    tool.wait()
    assert tool.stdout == "still here"
    assert_error(tool, cause)
    assert "into Scenarios (" in tool.stderr and "Loaded" not in tool.stderr


def test_a_program_survives_every_failed_attach_and_takes_the_next(workspace, runtime):
    program = runtime.scenario("steady", gated=1, seconds=0)
    target = program.start(workspace, harness_variables(workspace))
    for arguments, cause in (FOR_BOTH | FOR_ATTACH).values():
        assert_error(workspace.clrscope(*arguments, "-p", target.pid), cause)
    workspace.clrscope(*run_foreign(), "-p", target.pid).succeed()
    assert_error(workspace.clrscope(*run_foreign(), "-p", target.pid), "another profiler is loaded in it")
    program.finish(target)


def test_an_old_profiler_without_callback3_at_start_up(workspace, runtime):
    tool = workspace.clrscope(*run_foreign("lacks_callback3"), "--", *runtime.scenario("exit").command).succeed()
    assert len(said(tool, "initialised")) == tool.stderr.count("Loaded") == 1


def test_a_failure_is_told_at_once_and_only_once_and_keeps_the_exit_code(workspace):
    program = NEWEST.scenario("children", count=2, seconds=0, gated=1, code=7)
    tool = program.under(workspace.tool, *run_foreign(value=E_FAIL), "--").start(workspace)
    wait_until(lambda: "error:" in tool.stderr, "the error")
    tool.close_input()
    assert_error(tool, "its initialisation failed with E_FAIL", code=7)


def test_a_profiler_that_ends_the_process(workspace, runtime):
    arguments = run_foreign("ends_the_process", 9)
    tool = workspace.clrscope(*arguments, "--", *runtime.scenario("exit").command)
    assert_error(tool, "the process ended while the profiler was starting", code=9)
    target = runtime.scenario("steady", gated=1).start(workspace)
    assert_error(workspace.clrscope(*arguments, "-p", target.pid), "it exited")


def test_the_resident_agent_holds_the_slot(workspace, runtime):
    program = runtime.scenario("steady", gated=1, seconds=0)
    target = program.start(workspace)
    attach(workspace, target.pid).stop()
    assert_error(workspace.clrscope(*run_foreign(), "-p", target.pid), "clrscope's agent holds its profiler slot")
    program.finish(target)


@pytest.mark.parametrize("switch", ["DOTNET_EnableDiagnostics", "DOTNET_EnableDiagnostics_Profiler"])
def test_diagnostics_switched_off(workspace, runtime, switch):
    program = runtime.scenario("steady", gated=1)
    launch = workspace.clrscope(*run_foreign(), "--", *program.command, variables={switch: "0"})
    assert_error(launch, f"env -u {switch} clrscope run --profiler {FOREIGN} --clsid {class_id()}")
    target = program.start(workspace, {switch: "0"})
    assert_error(workspace.clrscope(*run_foreign(), "-p", target.pid), f"it was started with {switch}=0")


def test_the_environment_loads_another_profiler(workspace):
    other = {"CORECLR_ENABLE_PROFILING": "1", "CORECLR_PROFILER": f"{{{subjects.CLASS_ID}}}"}
    assert_error(workspace.clrscope(*run_foreign(), "--", *EXIT.command, variables=other), "loads another profiler")


def test_a_command_that_starts_no_dotnet(workspace):
    assert_error(workspace.clrscope(*run_foreign(), "--", "true"), "the command started no .NET process")


def test_the_loader_given_as_the_profiler(workspace):
    loader = layout.AGENT.with_name("libclrscope-loader.so")
    assert_error(workspace.clrscope(*run_foreign(library=loader), "--", *EXIT.command), "wrong class id")


@needs_root
def test_a_library_that_the_programs_user_cannot_read(installed, public_runtimes, plain_workspace, runtime):
    nobody = pwd.getpwnam("nobody")
    as_nobody = ("setpriv", f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups")
    program = public_runtimes[runtime].scenario("steady", gated=1, seconds=0)
    with Workspace(installed / "bin/clrscope") as workspace:
        private = shutil.copy(FOREIGN, workspace.folder)
        arguments, cause = run_foreign(library=private), f"the process cannot read {private}: permission denied"
        command = public_runtimes[runtime].scenario("exit").under(*as_nobody).command
        assert_error(workspace.clrscope(*arguments, "--", *command), cause)
        target = program.start(plain_workspace)
        assert_error(plain_workspace.clrscope(*arguments, "-p", target.pid), "cannot read the profiler")
        # A running program is given a copy.
        workspace.clrscope(*arguments, "-p", target.pid).succeed()
        program.finish(target)


def with_machine(machine):
    return lambda library: library[:MACHINE] + machine + library[MACHINE + 2 :]


@pytest.mark.parametrize(
    "change, cause",
    [
        (lambda library: b"", "is not a shared library"),
        (lambda library: library[:40], "is not a shared library"),
        (lambda library: library[:5000], "is cut short"),
        (with_machine(ARM64), "is built for another architecture, arm64"),
        (with_machine(X86), "is built for another architecture, x86"),
    ],
    ids=["empty", "header", "cut", "arm64", "x86"],
)
def test_a_damaged_or_foreign_file_starts_nothing(workspace, change, cause):
    (workspace.folder / "changed.so").write_bytes(change(FOREIGN.read_bytes()))
    assert_error(workspace.clrscope(*run_foreign(library="changed.so"), "--", "touch", "started"), cause)
    assert not (workspace.folder / "started").exists()


@pytest.mark.parametrize(
    "arguments, cause, code",
    [
        (["--profiler", "absent.so"], "cannot read the profiler absent.so: no such file", 1),
        (["--profiler", "."], "is not a shared library", 1),
        (["--profiler", layout.TOOL], "is not a shared library", 1),
        (["--profiler", layout.PROGRAMS / "Scenarios/Scenarios.dll"], "NativeAOT", 1),
        (["--profiler", layout.PROGRAMS / "Scenarios/libscenarios.so"], "does not export DllGetClassObject", 1),
        (["--profiler", FOREIGN], "no class id is known", 1),
        (["--profiler", layout.AGENT, "--clsid", class_id()], "declares 6c3e5a41-9d27-4b8e-a1f0-c15c09e2d7b4", 1),
        (["--profiler", FOREIGN, "--clsid", "seven"], "'seven' is not a class id", 2),
        ([], "--profiler", 2),
    ],
)
@pytest.mark.parametrize("way", ["launch", "attach"])
def test_what_is_refused_before_any_process_is_touched(workspace, way, arguments, cause, code):
    target = ["--", "touch", "started"] if way == "launch" else ["-p", workspace.start("cat").pid]
    assert_error(workspace.clrscope("run", *arguments, *target), cause, code)
    assert not (workspace.folder / "started").exists()


def test_wrong_usage_of_a_target_or_client_data(workspace):
    cat = ["-p", workspace.start("cat").pid]
    for rest, cause in [
        ([], "run takes one target"),
        (["dotnet", "app.dll"], f"Write: clrscope run --profiler {FOREIGN} --clsid {class_id()} -- dotnet app.dll"),
        (["--client-data", "x", "--", "true"], "client data only on attach"),
        (["--client-data", "x" * 50_001, *cat], "over 50000 bytes"),
        (["--client-data-file", "/dev/zero", *cat], "over 50000 bytes"),
    ]:
        assert_error(workspace.clrscope(*run_foreign(), *rest), cause, code=2)
    assert_error(workspace.clrscope(*run_foreign(), *cat), "it is not a .NET process")

"""The library's API for Mono, against what the program does, and `clrscope run` with modules for Mono."""

import json
import shutil

import pytest

from error_checks import assert_error
from testbed import layout
from testbed.programs import MONO
from testbed.tracing import trace_by_launch

MODULE = layout.TEST_PROFILERS.with_name("libmono-profiler-witness.so")
HOST = layout.TEST_PROFILERS.with_name("witness-host")
PROGRAM = MONO.traced("Witnessed")


def run(workspace, module, *options, program=PROGRAM):
    return workspace.clrscope("run", "--profiler", module, *options, "--", *program.command)


def seen_by(process):
    return json.loads(process.succeed().wait_for_line('["seen"'))[1]


@pytest.fixture(scope="session", params=["module", "in a host", "linked into a host"])
def witnessed(request, shared_workspace):
    if request.param == "linked into a host":
        process = shared_workspace.start(HOST, "witness:a=1,b", *PROGRAM.command[1:])
    else:
        program = PROGRAM if request.param == "module" else MONO.embedded("Witnessed")
        process = run(shared_workspace, MODULE, "--options", "a=1,b", program=program)
    return seen_by(process), PROGRAM.measurements(process)["result"]


def test_it_gets_its_options_and_settings(witnessed, workspace):
    seen, _ = witnessed
    assert seen["options"] == [["witness", "a=1,b", 2]]
    assert f"version {seen['version'][0]} " in workspace.output_of("mono", "--version")
    assert (seen["enabled"], seen["sampling"], seen["too late"]) == ([[True] * 4], [True] * 2, [False])


def test_a_call_has_this_arguments_locals_and_result(witnessed):
    seen, _ = witnessed
    method = ["Traced.Witnessed/Till:Add (int,string)", ["amount", "note"]]
    fields = [["sales", "System.Int32", True], ["opening", "System.Int64", False]]
    assert seen["enter"] == [[*method, fields, 21, "größer", False], [*method, fields, -1, "refused", False]]
    assert seen["leave"] == [[142, 42]]
    assert seen["left by"] == [["Add", "OverflowException"]]


def test_loading_compiling_and_unloading(witnessed):
    seen, truth = witnessed
    # The file's last section is padded.
    assert seen["image"][0] == [str(MONO.assembly), False, pytest.approx(MONO.assembly.stat().st_size, abs=511)]
    assert {"mscorlib", "Traced"} <= set(seen["assembly"]) and {"Till", "Mortal"} <= set(seen["class"])
    assert ["Add", truth["token"], truth["il"], True] in seen["compiled"]
    assert truth["guest"] in seen["domain loaded"] and truth["guest"] in seen["domain unloading"]
    assert "guest" in seen["domain name"] and seen["domain unloaded"] and "short lived" in seen["freed"]
    assert "Run" in seen["invoked"]


def test_objects_exceptions_locks_and_threads(witnessed):
    seen, _ = witnessed
    till, mortal = ["Till", 24], ["Mortal", 16]
    assert (seen["allocated"].count(till), seen["allocated"].count(mortal)) == (1, 7)
    assert seen["finalizing"] == [mortal] * 7
    assert seen["handle"] == seen["contention"] == seen["gave up"] == [till]
    assert "OverflowException" in seen["thrown"] and seen["clause"][:2] == [["Run", "catch"], ["Run", "finally"]]
    [[collections, has_moves, has_resizes]] = seen["collections"]
    assert collections >= 1 and has_moves and has_resizes and "rival" in seen["thread"]


def test_samples_have_the_managed_frames(witnessed):
    assert witnessed[0]["sampled"].count("Sampled") > 5


@pytest.mark.parametrize("options", ["throw=at once", "throw"])
def test_what_a_profiler_throws_is_logged_and_the_program_goes_on(workspace, options):
    process = run(workspace, MODULE, "--options", options).succeed()
    assert "planted" in process.stderr and PROGRAM.measurements(process)


def test_it_runs_beside_clrscope_and_each_hears_of_its_own_methods(workspace):
    program = MONO.traced("Witnessed", "--profile=witness").under(
        "sh", "-c", f'LD_LIBRARY_PATH="$LD_LIBRARY_PATH:{MODULE.parent}" exec "$@"', "sh"
    )
    calls = trace_by_launch(workspace, program, "--include", "*.Litter").recording.calls()
    assert calls == {"Traced.Witnessed.Litter()": 1}


@pytest.mark.parametrize(
    "entry, cause",
    [
        ("mono_profiler_startup", "of the profiler API that Mono 5.6 replaced"),
        ("mono_profiler_init_other", "Mono looks for mono_profiler_init_mine"),
        ("something_else", "mono_profiler_init_mine"),
    ],
)
def test_an_old_or_misnamed_entry_point_is_explained(workspace, entry, cause):
    source, module = workspace.folder / "mine.c", workspace.folder / "libmono-profiler-mine.so"
    source.write_text(f"void {entry}(const char* description) {{}}\n")
    workspace.output_of("gcc", "-shared", "-o", module, source)
    process = run(workspace, module)
    assert_error(process, cause)
    assert process.stdout == ""


def test_a_module_is_loaded_from_any_folder_and_never_into_a_running_program(workspace):
    folder = workspace.folder / "a b:c"
    folder.mkdir()
    assert seen_by(run(workspace, shutil.copy(MODULE, folder)))["leave"]
    target = workspace.start(*MONO.traced("Lingering").command)
    target.wait_for_line("waiting")
    assert_error(workspace.clrscope("run", "--profiler", MODULE, "-p", target.pid), "Mono cannot load a module")

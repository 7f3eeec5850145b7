"""The ways in which the module gets into Mono, and the ways in which a program ends."""

import signal

import pytest

from checks import MILLISECOND, assert_goes_inert, each_stop_signal
from error_checks import assert_error
from testbed.programs import MONO
from testbed.recording import Recording, attach, start_recorder
from testbed.tracing import start_gated, start_tracer, trace_by_launch
from testbed.watching import watch_by_launch

WORK = "Traced.Crashing.Work("


def by_hand(workspace, options, name, *before):
    command = ("mono", *before, f"--profile=clrscope{options}", MONO.assembly, name)
    return workspace.start(*command, variables=MONO.finds_module)


def assert_has_the_work(recording, verb):
    if verb == "trace":
        assert recording.calls()["Scenarios.Burn.Milliseconds(int)"] == 4
    else:
        assert recording.stacks().through(WORK).total == pytest.approx(120 * MILLISECOND, rel=0.3)


@pytest.fixture(params=["record", "trace"])
def verb(request):
    return request.param


@pytest.fixture(params=["by hand", "by the tool"])
def start(request, workspace, verb):
    def start(name):
        if request.param == "by hand":
            path = workspace.new_path(".clrscope")
            return by_hand(workspace, f":{verb},output={path}", name), Recording(workspace, path)
        recorder = start_recorder(workspace, "--", *MONO.traced(name).command, verb=verb)
        return recorder.process, recorder.recording

    return start


@pytest.mark.parametrize("name", ["Crashing", "Exiting"])
def test_a_recording_survives_an_unhandled_exception_and_exit(workspace, start, verb, name):
    plain = workspace.start(*MONO.traced(name).command)
    process, recording = start(name)
    assert process.wait() == plain.wait() != 0
    assert ("planted 7" in process.stderr) == (name == "Crashing")
    assert_has_the_work(recording, verb)


@each_stop_signal
def test_a_recording_survives_a_signal_which_still_ends_the_program(workspace, start, verb, stop_signal):
    process, recording = start("Lingering")
    process.wait_for_line("waiting")
    [pid] = process.descendants() or [process.pid]
    workspace.output_of("sh", "-c", f"kill -{int(stop_signal)} {pid}")
    assert process.wait() in (-stop_signal, 128 + stop_signal)
    assert_has_the_work(recording, verb)


def test_with_no_options_it_records_to_a_file_in_the_folder(workspace):
    assert by_hand(workspace, "", "Exiting").wait() == 7
    [path] = workspace.folder.glob("*.clrscope")
    assert_has_the_work(Recording(workspace, path), "record")


def test_a_trace_by_hand_takes_the_same_choices_and_tells_of_precompiled_code(workspace):
    options = ":trace,include=*.Work,count-only,output=t.clrscope"
    recording = Recording(workspace, workspace.folder / "t.clrscope")
    by_hand(workspace, options, "Exiting", "-O=-aot").wait()
    assert recording.calls() == {f"{WORK}int)": 1}
    by_hand(workspace, ":trace,include=System.Int32.Parse,output=aot.clrscope", "Choices").succeed()
    assert "-O=-aot" in Recording(workspace, workspace.folder / "aot.clrscope").text("report")


@pytest.mark.parametrize(
    "options, cause",
    [
        (":smaple", "'smaple' is not an option"),
        (":rate", "needs a value"),
        (":rate=fast", "fast"),
        (":trace=yes", "takes no value"),
        (":small", "needs 'trace'"),
        (":watch=*", "needs 'dormant'"),
        (":dormant,output=x", "has no use with 'dormant'"),
        (":output=/no/such/folder/x", "/no/such/folder/x"),
    ],
)
def test_a_wrong_option_is_explained_and_the_program_runs(workspace, options, cause):
    process = by_hand(workspace, options, "Choices").succeed()
    assert cause in process.stderr and len(process.stderr.splitlines()) >= 2
    assert '"is_recording":false' in process.stdout and not list(workspace.folder.glob("*.clrscope"))


def test_env_prints_the_variables_for_mono(workspace):
    path = workspace.folder / "own.clrscope"
    lines = workspace.clrscope("env", "trace", "--mono", "-o", path).succeed().stdout.splitlines()
    workspace.start(*MONO.traced("Exiting").command, variables=dict(line.split("=", 1) for line in lines)).wait()
    assert_has_the_work(Recording(workspace, path), "trace")


def test_a_program_that_embeds_mono_is_recorded_traced_and_watched(workspace, verb):
    recorder = start_recorder(workspace, "--", *MONO.embedded("Exiting").command, verb=verb)
    assert recorder.process.wait() == 7
    assert_has_the_work(recorder.recording, verb)
    watched = watch_by_launch(workspace, MONO.embedded("Values"), "*.Values.Locals", "--locals")
    assert [(call["result"], call["locals"]["text"]) for call in watched.calls] == [(10, "n432")]


def test_a_dormant_module_does_nothing_between_recordings(workspace):
    target = start_gated(workspace, MONO.traced("Choices", dormant=""))
    [listed] = [line for line in workspace.clrscope("ps").succeed().stdout.splitlines() if f"{target.pid} " in line]
    assert "Mono" in listed
    for end in (signal.SIGKILL, signal.SIGINT):
        assert_goes_inert(target.pid)
        recorder = attach(workspace, target.pid)
        recorder.process.signal(end)
        recorder.process.wait()
    assert_goes_inert(target.pid)
    assert_error(start_tracer(workspace, "-p", target.pid).process, "--profile=clrscope:dormant,trace")
    target.close_input()
    assert target.succeed().stderr == ""


def test_a_process_without_the_module_is_told_how_to_start(workspace):
    target = workspace.start(*MONO.traced("Lingering").command)
    target.wait_for_line("waiting")
    assert_error(start_recorder(workspace, "-p", target.pid).process, "--profile=clrscope:dormant")
    assert target.running


def test_it_runs_beside_monos_log_profiler(workspace, verb):
    log = workspace.folder / "log.mlpd"
    program = MONO.traced("Choices", f"--profile=log:nodefaults,calls,alloc,output={log}")
    run = trace_by_launch(workspace, program, verb=verb)
    assert log.stat().st_size > 10_000
    if verb == "trace":
        assert run.recording.calls()["Traced.Choices.Looping(int)"] == 3
        assert "Traced.Choices.Small(int)" not in run.recording.calls()
    else:
        assert run.recording.stacks().through("Traced.Program.Main(").total > 0

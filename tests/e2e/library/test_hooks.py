"""Enter, leave and tail-call hooks, against the values that the subject passed and the order of its source."""

import struct

import pytest

WITH_VALUES, CALLS_ONLY = "hooks with values", "hooks for calls only"
MANY = [1, 0.5, 2, 1.5, 3, 2.5, 4, 3.5, 5, 4.5, 6, 5.5, 7, 6.5, 8, 7.5, 8.5, 9.5]


@pytest.fixture(params=[WITH_VALUES, CALLS_ONLY], ids=["values", "calls_only"])
def run(request, profiled, runtime):
    return profiled(runtime, request.param, "Hooks", expects_log=True)


@pytest.fixture
def with_values(profiled, runtime):
    return profiled(runtime, WITH_VALUES, "Hooks", expects_log=True)


def calls_in(run, part):
    """What came between that checkpoint and the next part's."""
    current, calls = None, []
    for call in run.seen("call"):
        if call[0] == "checkpoint" and call[1] != "depth":
            current = call[1]
        elif current == part:
            calls.append(call)
    return calls


def order_in(run, part):
    return ", ".join(f"{kind} {name}" for kind, name, *_ in calls_in(run, part))


def test_arguments_and_results_survive_the_hooks(run):
    assert len(run.truth("echo")) == 16
    for echo in run.truth("echo"):
        assert order_in(run, echo["name"]) == "enter Echo, leave Echo, enter EchoOptimized, leave EchoOptimized"
        assert echo["returned"] == [echo["passed"]] * 2, echo["name"]
    assert run.truth("many") == [MANY]


def test_errno_survives_the_hooks(run):
    assert order_in(run, "errno") == "enter Small, leave Small"
    assert run.truth("errno") == [71]


def test_hooks_read_arguments_and_results(with_values):
    seen = {
        echo["name"]: [call[2] for call in calls_in(with_values, echo["name"])] for echo in with_values.truth("echo")
    }
    assert seen == {echo["name"]: [[echo["passed"]], echo["passed"]] * 2 for echo in with_values.truth("echo")}


def test_hooks_read_arguments_on_the_stack(with_values):
    passed = [struct.pack("<q" if isinstance(number, int) else "<d", number).hex().upper() for number in MANY]
    assert calls_in(with_values, "many")[0][2] == passed


def test_this_objects_and_references_are_addresses(with_values):
    entered, left = (call for call in calls_in(with_values, "references") if call[1] == "Instance")
    assert [entered[2]] == with_values.truth("references")
    assert left[2] == ""


def test_frames_give_the_type_arguments_of_shared_code(with_values):
    entered, left = (call[3] for call in calls_in(with_values, "shared"))
    assert (entered, left) == ("Subjects.Hooked.Shared<System.Uri>()", "Subjects.Hooked.Shared<T>()")
    assert calls_in(with_values, "tail")[1][3] == "Subjects.Hooked.Jump(int, double)"


def test_hooks_for_calls_only_are_refused_values(profiled, runtime):
    for call in calls_in(profiled(runtime, CALLS_ONLY, "Hooks", expects_log=True), "int"):
        assert call[2:] == ["CORPROF_E_INCONSISTENT_WITH_FLAGS"] * 2


def test_a_tail_call_ends_its_caller(run):
    assert order_in(run, "tail") == "enter Jump, tail Jump, enter Land, leave Land"
    assert run.truth("tail") == [21.25]


def test_a_chosen_function_is_not_inlined_and_a_declined_one_is_not_hooked(run):
    assert order_in(run, "inline") == "enter Small, leave Small"
    assert run.seen("asked").count("Declined") == 1


def test_an_exception_ends_calls_before_their_callers_handlers_run(run):
    assert order_in(run, "handlers") == (
        "enter Catches, enter Cleans, enter Throws, enter InFilter, leave InFilter, unwind Throws, "
        "enter InFinally, leave InFinally, unwind Cleans, enter InCatch, leave InCatch, leave Catches"
    )
    assert order_in(run, "initializer") == (
        "enter Initializes, enter ThrowsFromInitializer, enter Throws, unwind Throws, unwind ThrowsFromInitializer, "
        "enter InCatch, leave InCatch, leave Initializes"
    )


def test_open_calls_follow_the_stack_through_recursion_and_nested_exceptions(run):
    calls, stack = calls_in(run, "wander"), []
    for kind, name, *facts in calls:
        if kind == "checkpoint":
            assert [len(stack)] == facts[0]
        elif kind == "enter":
            stack.append(name)
        else:
            assert stack.pop() == name
    assert not stack
    assert sum(call[0] == "unwind" for call in calls) > 20


def test_threads_and_tiers_share_one_value(run):
    assert len(run.seen("compiled")) > 1
    assert run.seen("asked").count("Counted") == 1
    assert run.seen("counted") == [run.truth("counted") * 2]


def test_a_function_of_an_assembly_that_is_loaded_again_is_new(run):
    assert order_in(run, "unload") == ", ".join(["enter InCopy, leave InCopy"] * 3)
    assert run.seen("asked").count("InCopy") == 3


def test_mistakes_are_logged_and_the_program_runs_on(run):
    assert run.seen("installed") == ["S_OK", "CORPROF_E_CALL_ONLY_FROM_INIT"]
    assert "only once" in run.seen("log")[0]
    assert run.seen("log")[1:] == [
        "should_hook threw: from the filter",
        "the enter hook threw: from enter",
        "the leave hook threw: from leave",
    ]
    assert run.truth("broken") == [3]


@pytest.mark.parametrize(
    ("options", "code", "cure"),
    [
        ({"attach": True}, "CORPROF_E_UNSUPPORTED_FOR_ATTACHING_PROFILER", "Start the program with the profiler"),
        ({"NOTIFICATION_ONLY": "1"}, "E_INVALIDARG", "Return false from load_as_notification_only"),
    ],
    ids=["attached", "notification_only"],
)
def test_a_refusal_names_the_cure_and_leaves_the_mask_alone(profiled, runtime, options, code, cure):
    run = profiled(runtime, "refused hooks", "AwaitsAttach", expects_log=True, **options)
    assert run.seen("refused") == [[code, 0]]
    [line] = run.seen("log")
    assert cure in line


@pytest.mark.parametrize("version", ["1", "2"])
def test_the_older_kinds_of_hook_and_mapper_work_too(profiled, runtime, version):
    run = profiled(runtime, "older hooks", "OneTailCall", HOOKS=version)
    assert run.seen("call") == [["enter", "Jump"], ["tail", "Jump"], ["enter", "Land"], ["leave", "Land"]]
    assert run.seen("arguments") == {"1": [], "2": [2, 2]}[version]
    assert run.truth("tail") == [21.25]

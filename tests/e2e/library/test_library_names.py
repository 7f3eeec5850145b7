"""The names of functions, classes and addresses, against those that the program wrote down for itself."""

import re

import pytest

FAILURE = re.compile(r"[A-Z]*_?E_[A-Z_]+$|0x")


@pytest.fixture
def run(profiled, runtime):
    return profiled(runtime, "names", "Naming")


@pytest.fixture
def hooked(profiled, runtime):
    return profiled(runtime, "names", "NamingCalls", HOOKS="1")


@pytest.mark.parametrize("kind", ["class", "function", "definition", "parts", "signature", "code", "address"])
def test_a_handle_has_the_name_that_the_source_gives_it(run, kind):
    assert run.seen(kind) == run.truth(kind) != []


def test_callbacks_see_the_expected_names(run):
    for expected in run.truth("expected"):
        for callback in expected["callbacks"]:
            assert expected["name"] in run.seen(callback), callback


@pytest.mark.parametrize(
    "callback, fewest",
    [("compiled", 200), ("precompiled", 2000), ("loading", 2000), ("loaded", 2000), ("allocated", 500), ("alive", 200)],
)
def test_all_that_a_workload_meets_has_a_name(run, callback, fewest):
    names = run.seen(callback)
    assert len(names) > fewest
    assert [name for name in names if not name or FAILURE.match(name) or "`" in name] == []
    assert {name for name in names if "__Canon" in name} <= {"System.__Canon"}


@pytest.mark.parametrize("kind", ["met class", "met function"])
def test_all_that_a_workload_meets_is_spelled_as_reflection_spells_it(run, kind):
    seen = {str(handle): name for handle, name, *_ in reversed(run.seen(kind))}
    [true] = run.truth(kind)
    assert len(true) > 1500
    assert [(seen[handle], name) for handle, name in true.items() if seen[handle] != name][:10] == []


def test_only_emitted_modules_have_their_metadata_opened(run):
    assert set(run.seen("opened")) == {True}


def test_a_stack_is_named_by_function_and_by_address(run):
    [(frames, walked)] = [rest for name, *rest in run.seen("thrown") if name == "Named.Refusal<Named.Line>"]
    [expected] = run.truth("thrown")
    assert walked == "S_OK"
    assert [by_address for _, by_address in frames if by_address in expected] == expected
    assert not any(FAILURE.match(name) for frame in frames for name in frame)


def test_dynamic_methods_have_their_own_names_and_signatures(run):
    seen = run.seen("dynamic")
    assert run.truth("dynamic")[0] in seen
    assert [each for each in seen if FAILURE.match(each[0]) or not isinstance(each[1], list)] == []


def test_a_hook_sees_the_arguments_of_shared_code(hooked):
    [expected] = hooked.truth("entered")
    assert [name for name in hooked.seen("entered") if ".ctor" not in name] == expected


def test_a_name_that_doubles_at_each_level_is_refused(hooked):
    assert hooked.seen("class") == ["CLDB_E_TOO_BIG"]


def test_a_module_that_is_still_loading_has_no_names(run):
    assert "CORPROF_E_DATAINCOMPLETE" in run.seen("early")


def test_a_class_keeps_its_name_while_it_unloads(run):
    unloading = set(run.seen("unloading"))
    assert {"Named.Till", "Made.Hülle.Box<float>"} <= unloading
    # Before .NET 10, arrays and generic definitions unload without having been seen to load.
    unannounced = {"Named.Pair<TFirst, TSecond>", "Made.Hülle.Box<TItem>"}
    assert {name for name in unloading - unannounced if not name.endswith("[]")} <= set(run.seen("loaded"))


def test_mistakes_are_errors(run):
    assert run.seen("mistakes") == [
        {
            "no function": "E_INVALIDARG",
            "no class": "E_INVALIDARG",
            "no module": "E_INVALIDARG",
            "no such method": "META_E_BADMETADATA",
            "no such type": "META_E_BADMETADATA",
            "half a type": "META_E_BAD_SIGNATURE",
            "a class by address": "META_E_BADMETADATA",
            "a field as owner": "E_INVALIDARG",
            "native code": "E_FAIL",
        }
    ]

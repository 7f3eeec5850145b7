"""Classes, their layout and their static fields, against reflection and the program's own pointers."""

import pytest

I4, CLASS = 0x08, 0x12
APP_DOMAIN_STATIC, THREAD_STATIC, RVA_STATIC = 1, 2, 8


@pytest.fixture
def run(profiled, runtime):
    return profiled(runtime, "classes", "Classes")


def pair(run, kind, name):
    return next(both for both in zip(run.truth(kind), run.seen(kind), strict=True) if both[0]["name"] == name)


@pytest.mark.parametrize("name", ["struct", "class", "derived", "generic"])
def test_a_class_is_described_and_found_again(run, name):
    true, seen = pair(run, "class", name)
    assert seen["info"] == true["info"]
    assert seen["plain"] == true["info"][:2]
    assert seen["array"] is None
    assert seen["from_arguments"] == true["id"]
    assert seen["from_token"] == ("CORPROF_E_TYPE_IS_PARAMETERIZED" if name == "generic" else true["id"])
    assert (seen["from_too_many"], seen["from_none"]) == ("COR_E_TYPELOAD", "E_INVALIDARG")


@pytest.mark.parametrize("name", ["struct", "class", "derived"])
def test_fields_lie_where_the_program_finds_them(run, name):
    true, seen = pair(run, "class", name)
    assert sorted(seen["fields"]) == sorted(true["fields"]) != []
    assert seen["layout"] == true["size"]
    assert seen["box"] == (8 if name == "struct" else "E_INVALIDARG")


@pytest.mark.parametrize("name, element_type, rank", [("vector", I4, 1), ("grid", CLASS, 3)])
def test_an_array_has_an_element_and_a_rank(run, name, element_type, rank):
    true, seen = pair(run, "class", name)
    assert seen["array"] == [element_type, true["element"], rank]
    assert seen["info"] == "CORPROF_E_CLASSID_IS_ARRAY"


def test_a_pointer_is_neither_a_class_nor_an_array(run):
    _, seen = pair(run, "class", "pointer")
    assert (seen["info"], seen["array"]) == ("CORPROF_E_CLASSID_IS_COMPOSITE", None)


@pytest.mark.parametrize(
    "name, kind, ways",
    [("Shared", APP_DOMAIN_STATIC, {"domain"}), ("PerThread", THREAD_STATIC, {"thread", "thread2"})]
    + [("InImage", RVA_STATIC, {"rva"})],
)
def test_a_static_field_is_read_only_by_the_call_for_its_kind(run, name, kind, ways):
    true, seen = pair(run, "field", name)
    assert seen["kind"] == kind
    for way in ("domain", "thread", "thread2", "rva"):
        assert seen[way] == (true["value"] if way in ways else "E_INVALIDARG"), way


@pytest.mark.parametrize("name", ["Literal", "Instance"])
def test_other_fields_have_no_static_address(run, name):
    _, seen = pair(run, "field", name)
    assert all(isinstance(seen[way], str) for way in ("domain", "thread", "thread2", "rva")), seen

"""Allocations, collections and walks of the heap, against the addresses that the program reads itself."""

import pytest

OTHER, INDUCED = 0, 1
STACK, HANDLE = 1, 3
PINNING, WEAK = 1, 2
LARGE_OBJECT_HEAP = 3


@pytest.fixture
def run(profiled, runtime):
    return profiled(runtime, "heap", "Heap")


@pytest.fixture
def heap(run):
    return run.truth("heap")[0]


def rows_of(run, kind):
    return [row for columns in run.seen(kind) for row in zip(*columns, strict=True)]


def test_every_allocation_is_announced(run, heap):
    assert run.seen("allocated") == [[address, heap["size"]] for address in heap["before"]]


def test_collections_are_those_that_the_program_counts(run, runtime):
    collections = run.seen("collection")
    assert [sum(collected[age] for collected, _ in collections) for age in range(3)] == run.truth("collections")[0]
    compacting = OTHER if runtime.major_version == 8 else INDUCED
    assert [reason for _, reason in collections] == [INDUCED, compacting, INDUCED, INDUCED, INDUCED]
    assert run.truth("forced") == [1]


@pytest.mark.parametrize("version", ["", "2"])
def test_ranges_lead_from_each_old_address_to_the_new(run, heap, version):
    ranges = rows_of(run, f"moved{version}") + rows_of(run, f"surviving{version}")

    def follow(address):
        return [new + address - old for old, new, length in ranges if old <= address < old + length]

    assert heap["before"] != heap["after"]
    assert [follow(address) for address in heap["before"]] == [[address] for address in heap["after"]]
    assert follow(heap["large"]) == [heap["large"]]


def test_the_walk_after_a_collection_gives_each_object_and_its_references(run, heap):
    nodes = {node["address"]: node for node in run.seen("node")}
    assert sorted(nodes) == sorted(heap["after"])
    for index, address in enumerate(heap["after"]):
        node = nodes[address]
        assert node["references"] == node["fields"] == [heap["label_addresses"][index], *heap["after"][:index][-1:]]
        assert (node["label"], node["size"]) == (heap["labels"][index], heap["size"])
        assert (node["class"], node["is_frozen"]) == (run.truth("classes")[0]["node"], False)
        assert (node["before_stopping"], node["as_array"]) == (1, "E_INVALIDARG")
        generation, start, length = node["generation"]
        assert generation == heap["generations"][index] and start <= address < start + length


def test_an_array_has_its_bounds_and_data(run):
    assert run.seen("array") == [[[[2, 5], [3, -1]], 1234]]


def test_roots_have_their_kinds(run, heap):
    roots, nodes, (strong, weak, pinned) = rows_of(run, "roots2"), heap["after"], heap["handles"]
    assert (nodes[0], STACK, 0, heap["function"]) in roots
    assert (nodes[1], HANDLE, 0, strong) in roots
    assert (nodes[2], HANDLE, WEAK, weak) in roots
    assert (heap["large"], HANDLE, PINNING, pinned) in roots
    assert sum(run.seen("roots"), []) == [root[0] for root in roots]
    assert (nodes[3], nodes[4]) in [row[:2] for row in rows_of(run, "dependent")]


def test_objects_are_counted_by_class(run, heap):
    assert dict(rows_of(run, "by class"))[run.truth("classes")[0]["node"]] == len(heap["before"])


def test_generations_hold_their_objects(run, heap):
    [bounds] = run.seen("bounds")

    def generations_of(address):
        return [generation for generation, start, length, _ in bounds if start <= address < start + length]

    assert [generations_of(address) for address in heap["after"]] == [[age] for age in heap["generations"]]
    assert generations_of(heap["large"]) == [LARGE_OBJECT_HEAP]
    assert all(length <= reserved for _, _, length, reserved in bounds)
    assert run.seen("threshold") == [85_000]


def test_finalisable_objects_are_announced(run):
    [classes] = run.truth("classes")
    assert run.truth("finalized") == [2]
    assert [classes["ordinary"], 0] in run.seen("finalizable")
    assert [classes["critical"], 1] in run.seen("finalizable")


def test_a_literal_lies_outside_the_collected_heap(run):
    [true], [seen] = run.truth("frozen"), run.seen("frozen")
    assert true["generation"] == 2**31 - 1
    assert (seen["text"], seen["is_frozen"], seen["listed"]) == (true["text"], True, 1)
    assert seen["generation"] == "CORPROF_E_NOT_GC_OBJECT"
    assert sum(start <= true["address"] < start + length for start, length, _ in seen["bounds"]) == 1


@pytest.mark.parametrize("where", ["managed thread", "native thread"])
def test_a_walk_without_a_collection_needs_net9(run, heap, runtime, where):
    [walk] = run.seen(where)
    if runtime.major_version == 8:
        assert (walk["status"], walk["labels"]) == ("E_NOINTERFACE", [])
    else:
        assert (walk["status"], sorted(walk["labels"])) == ("S_OK", sorted(heap["labels"]))
        assert (walk["before_stopping"], walk["thrown"]) == (3, "enough")

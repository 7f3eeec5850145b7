"""Domains, assemblies, modules and classes as they load and unload, against what reflection says."""

import base64

import pytest


@pytest.fixture
def run(profiled, runtime):
    return profiled(runtime, "loading", "Loading")


def story_of(run, *ids):
    return [name for name, subject, _ in run.seen("event") if subject in ids]


def pairs_of(run):
    seen = {module["id"]: module for module in run.seen("module")}
    return [(true, seen[true["id"]]) for true in run.truth("module") if true["id"] in seen]


def test_every_module_is_listed_and_described(run):
    assert {module["id"] for module in run.seen("module")} <= {module["id"] for module in run.truth("module")}
    pairs = pairs_of(run)
    assert {(true["is_file"], true["is_dynamic"], true["is_collectible"]) for true, _ in pairs} == {
        (True, False, False),
        (True, False, True),
        (False, False, True),
        (False, True, False),
    }
    for true, seen in pairs:
        for fact in ("assembly_name", "is_file", "is_dynamic", "is_collectible"):
            assert seen[fact] == true[fact], true
        assert seen["names"] == [true["name"]] * 2
        assert seen["manifest"] == true["id"]
        assert seen["magic"] == (0 if true["is_dynamic"] else int.from_bytes(b"MZ", "little"))
        assert len(set(seen["bases"])) == len(set(seen["assemblies"])) == 1


def test_the_one_domain_holds_every_module(run):
    # The first is the runtime's own, which holds nothing.
    *_, domain = [subject for name, subject, _ in run.seen("event") if name == "domain created"]
    assert story_of(run, domain) == ["domain started", "domain created"]
    for module in run.seen("module"):
        assert module["domain"] == [domain, "clrhost", run.process.pid]
        assert module["domains"] == [domain]


def test_a_collectible_assembly_loads_and_unloads_in_order(run):
    collectible = [seen for true, seen in pairs_of(run) if true["is_collectible"]]
    assert len(collectible) == 2
    for seen in collectible:
        module, assembly = seen["id"], seen["assemblies"][0]
        assert [module, assembly] in run.seen("attached")
        assert story_of(run, module, assembly) == [
            *("assembly started", "module started", "module loaded", "module attached", "assembly loaded"),
            *("assembly unloading", "module unloading", "module unloaded", "assembly unloaded"),
        ]
    assert {status for _, _, status in run.seen("event")} == {"S_OK"}
    assert run.seen("event")[-1][0] == "shutdown"


def test_a_module_has_its_name_while_it_loads(run):
    early = {module: name for module, name, _, _ in run.seen("loading module")}
    assert all(early[true["id"]] == true["name"] for true, _ in pairs_of(run) if true["is_file"])


def test_a_class_loads_and_unloads(run):
    assert story_of(run, *run.truth("class")) == ["class started", "class loaded", "class unloading", "class unloaded"]


def test_symbols_in_memory_are_the_bytes_that_were_loaded(run):
    [true] = run.truth("symbols")
    symbols = list(base64.b64decode(true["bytes"]))
    assert run.seen("symbols") == [[true["module"], len(symbols), symbols[-64:]]]
    for seen in run.seen("module"):
        has_symbols = seen["id"] == true["module"]
        without = "CORPROF_E_MODULE_IS_DYNAMIC" if seen["is_dynamic"] else 0
        assert seen["symbols_length"] == (len(symbols) if has_symbols else without)
        assert not has_symbols or seen["symbols"] == symbols[:4]

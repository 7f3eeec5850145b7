"""What the emit wrappers add, as the program finds it by reflection and in the metadata that they save."""

import pytest
from metadata_rows import ASSEMBLY, ASSEMBLY_REF, EVENT, EXPORTED_TYPE, FILE, METHOD, RESOURCE, TYPE_DEF, TYPE_REF
from metadata_rows import by_token, differences, table

GREETING = "grüß\0😀" + "!" * 300


@pytest.fixture
def run(profiled, runtime):
    return profiled(runtime, "metadata_writing", "MetadataWriting")


@pytest.fixture
def saved(run):
    return by_token(run.truth("rows")[0])


def row_named(rows, kind, name):
    [row] = [row for row in table(rows, kind).values() if row["name"] == name]
    return row


def test_a_new_type_has_its_base_interface_and_attributes(run):
    assert run.truth("type") == [
        {
            "flags": "Public, Sealed, Serializable",
            "extends": "System.Object",
            "implements": "IShape",
            "labels": ["[System.SerializableAttribute()]", '[Subjects.Specimens.LabelAttribute("ok")]'],
        }
    ]
    assert run.seen("flag attribute is nil") == [True]


def test_new_methods_run(run):
    assert run.truth("calls") == [{"area": 42, "greeting": GREETING, "twins": [7] * 4, "global": 11, "is_pid": True}]


def test_a_type_added_after_loading_is_found(run):
    assert run.truth("late") == [13]


def test_changes_to_methods_leave_the_rest_as_it_was(run):
    assert run.truth("method") == [
        {
            "flags": "NoInlining",
            "parameters": [["count", True, 2], ["tail", True, "ü"]],
            "generic": ["TEchoed", "ReferenceTypeConstraint", "IComparable"],
            "convention": "Cdecl",
        }
    ]


def test_properties_and_events_have_their_accessors(run, saved):
    assert run.truth("property") == [[3, 5, True, [f"Other{i}" for i in range(9)] + ["Read", "Write"]]]
    assert run.truth("event") == [[True, ["Add", "Remove", "Fire", "Other0"]]]
    assert table(saved, TYPE_REF)[row_named(saved, EVENT, "Turned")["event_type"]]["name"] == "System.EventHandler"


def test_fields_have_their_layout_and_data(run):
    assert run.truth("struct") == [{"size": 12, "pack": 2, "offset": 6, "marshal": "U1"}]
    assert run.truth("mapped") == [0x12345678]


def test_constants_keep_their_types(run):
    numbers = [["SByte", -1], ["Byte", 255], ["Int16", -2], ["UInt16", 65535], ["Int32", -3], ["UInt32", 2**32 - 1]]
    numbers += [["Int64", -(2**40)], ["UInt64", 2**64 - 1], ["Single", 0.5], ["Double", 0.1]]
    texts = [["String", "größe"], ["String", ""], ["String", "new"]]
    assert run.truth("constants") == [[[None, None], ["Boolean", True], ["Char", "é"], *numbers, *texts]]


def test_new_tokens_resolve(run):
    assert run.truth("resolved") == [
        {
            "greeting": GREETING,
            "type": "System.Version",
            "parsed": "1.2",
            "translated": "Int32 CompareTo(System.Version)",
            "instantiated": "echo",
            "array": "Made.Widget[]",
            "locals": "07020C07",
        }
    ]


def test_the_manifest_changes(run, saved):
    assert run.truth("manifest") == [
        {"version": "9.8.7.6", "module": "Renamed.dll", "resources": ["Made.Data"], "forwarded": ["System.Version"]}
    ]
    assert row_named(saved, ASSEMBLY, "Subjects")["hash"] == 0x800C
    assert row_named(saved, ASSEMBLY_REF, "n" * 400) == {
        "name": "n" * 400,
        "version": [1, 2, 3, 4],
        "culture": "c" * 300,
        "key": "0102030405060708",
        "hash": "ABCD",
        "flags": 0x100,
    }
    assert table(saved, FILE) == {0x26000001: {"name": "data.bin", "hash": "ABCD", "flags": 1}}
    assert row_named(saved, EXPORTED_TYPE, "System.Version")["hint"] == 0x02000007
    resource = row_named(saved, RESOURCE, "Made.Data")
    assert (resource["home"], resource["offset"], resource["flags"]) == (0x26000001, 16, 2)


def test_defining_again_gives_what_is_there(run):
    assert run.seen("repeated method") == [True]
    assert run.seen("repeated override") == ["META_S_DUPLICATE"]


def test_a_method_without_code_is_unresolved(run):
    [[unresolved, promised]] = run.seen("unresolved")
    assert unresolved == promised


def test_every_way_of_saving_writes_the_live_rows(run, saved):
    [[earlier_size, size]] = run.seen("sizes")
    assert run.truth("size") == [size] * 3
    assert earlier_size < size
    assert "after the size was asked" in saved.values()
    for live, written in zip(run.seen("rows"), run.truth("rows"), strict=True):
        assert differences(by_token(live), by_token(written)) == {}


def test_saving_says_when_it_failed(run):
    assert run.seen("failed saves") == [["ERROR_FILE_NOT_FOUND", "CLDB_E_FILE_BADWRITE"]]


def test_bad_arguments_are_refused_and_change_nothing(run):
    [refusals] = run.seen("refusals")
    assert refusals == dict.fromkeys(refusals, "E_INVALIDARG")
    assert run.seen("bad signatures") == [["META_E_BAD_SIGNATURE"] * 5]
    assert run.seen("huge name") == ["CLDB_E_TOO_BIG"]
    assert run.seen("refusals changed nothing") == [True]


def test_deleted_rows_are_gone(run, saved):
    part = row_named(saved, TYPE_DEF, "Part")
    [flag] = [saved[token] for token in part["members"] if saved[token]["props"][1] == "Flag"]
    [pid] = [row for row in table(saved, METHOD).values() if row["props"][1] == "Pid"]
    assert (part["layout"], flag["marshal"], pid["pinvoke"]) == (None, None, None)


def test_a_permission_set_is_defined_and_replaced(run, saved):
    [permission] = row_named(saved, TYPE_DEF, "Made.Widget")["permissions"]
    assert saved[permission] == {"action": 2, "value": "2E0002"}


def test_what_only_compilers_need_is_refused(run):
    assert run.seen("not implemented") == [["E_NOTIMPL"] * 4]
    assert run.seen("not editable") == [["META_E_NOT_IN_ENC_MODE"] * 5]
    assert run.seen("empty delta") == run.seen("no handler") == ["S_OK"]

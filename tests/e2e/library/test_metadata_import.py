"""What the import wrappers read, against what System.Reflection.Metadata reads from the same files."""

import pytest
from metadata_rows import ATTRIBUTE, PERMISSION, TYPE_DEF, by_token, differences, table

MODULES = ["Subjects.dll", "System.Collections.dll", "System.Runtime.dll"]


@pytest.fixture
def run(profiled, runtime):
    return profiled(runtime, "metadata_reading", "MetadataReading")


@pytest.fixture
def subjects(run):
    return by_token(dict(run.truth("rows"))["Subjects.dll"])


def test_every_row_is_read_as_the_file_has_it(run):
    seen, true = dict(run.seen("rows")), dict(run.truth("rows"))
    for module in MODULES:
        assert differences(by_token(seen[module]), by_token(true[module])) == {}, module
    kinds = {int(token) >> 24 for rows in true.values() for token in rows}
    assert len(kinds) == 23, "every kind of token but a file's, which the emit tests add"


def test_attributes_are_found_by_name_and_by_constructor(run, subjects):
    [seen], [shelf], [label] = run.seen("attributes"), run.truth("shelf"), run.truth("label")
    labels = {token: row for token, row in table(subjects, ATTRIBUTE).items() if row["constructor"] == label}
    assert len(labels) == 3
    assert seen["labels"] == sorted(labels)
    assert seen["labels_of_type"] == [token for token in sorted(labels) if labels[token]["owner"] == shelf]
    assert bytes(seen["label"]) == b"\x01\x00\x07" + "größe".encode() + b"\x00\x00"
    assert seen["absent"] is None


def test_permissions_are_found_by_action(run, subjects):
    [seen] = run.seen("attributes")
    assert seen["minimum"] == list(table(subjects, PERMISSION)) != []
    assert seen["demanded"] == []


def test_a_reference_resolves_only_to_a_module_that_has_been_opened(run):
    assert run.seen("resolved") == run.truth("resolved")
    assert run.seen("unresolved") == ["META_E_CANNOTRESOLVETYPEREF"]


def test_a_modifier_names_the_native_convention(run):
    winapi, cdecl = 0x100, 0x200
    assert run.seen("convention") == [winapi, cdecl]


def test_a_loaded_module_has_no_pe_kind(run):
    assert run.seen("has_pe_kind") == [False]


def test_wrong_questions_fail(run, runtime):
    assert run.seen("valid") == [[True, False]]
    assert run.seen("failures") == [
        {
            "past the end": "CLDB_E_INDEX_NOTFOUND",
            "absent type": "CLDB_E_RECORD_NOTFOUND",
            "type as member": "E_INVALIDARG",
            "zero in name": "E_INVALIDARG",
            "huge name": "CLDB_E_TOO_BIG",
            "cut signature": "META_E_BAD_SIGNATURE",
            "assemblies": "E_NOTIMPL" if runtime.major_version >= 10 else "COR_E_NOTSUPPORTED",
        }
    ]


def test_no_question_about_an_absent_row_has_an_answer(run):
    assert run.seen("answered") == [[], []]


def test_an_enumeration_can_be_counted_moved_and_begun_again(run, subjects):
    types = sorted(table(subjects, TYPE_DEF))[1:]
    assert run.seen("paging") == [[types[0], len(types), types[3], "E_INVALIDARG", types[0]]]

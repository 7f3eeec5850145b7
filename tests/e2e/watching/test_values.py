"""The values that a watch shows, against those in the program's source and those that it prints."""

import shutil

import pytest

from testbed.programs import MONO, NEWEST, Program
from testbed.watching import watch_by_launch, wrong_moving_calls


@pytest.fixture(scope="session")
def values(shared_workspace, any_runtime, watch):
    return watch(shared_workspace, any_runtime.traced("Values"), "Traced.*", "--locals", "--rate", 10_000)


def only(values, method):
    [call] = values.of(method)
    return call


def arguments(values, method):
    return list(only(values, method)["arguments"].values())


def point(x, y):
    return {"$type": "Point", "X": x, "Y": y}


def sequence(type_name, *items, length=None):
    return {"$type": type_name, "$length": length or len(items), "$items": list(items)}


def untyped(value):
    return {name: value[name] for name in value if name != "$type"}


def test_numbers_by_their_names(values):
    assert only(values, "Numbers")["arguments"] == {
        **{"yes": True, "letter": "é", "i1": -128, "u1": 255, "i2": -300, "u2": 60_000},
        **{"i4": -(2**31), "u4": 2**32 - 1, "i8": -(2**63), "u8": 2**64 - 1},
    }
    assert "result" not in only(values, "Numbers")
    assert (arguments(values, "Reals"), only(values, "Reals")["result"]) == ([0.1, -2.5e300, "NaN", -5, "0x1234"], 0.1)


def test_enums_strings_and_nullables(values):
    assert arguments(values, "Enums") == ["Green", "Low", "-7", "Read | Share", "Both"]
    # The cut would fall inside the emoji.
    cut = {"$type": "string", "$length": 210, "$start": "x" * 199}
    assert arguments(values, "Texts") == ["größer 😀", "", None, cut, '\x1b[2J\n"\x9b\u202e']
    assert arguments(values, "Nullables") == [5, None, "Red", point(1, 2)]
    assert [only(values, method)["result"] for method in ("Enums", "Texts", "Nullables")] == ["High", None, 6]


def test_decimals_and_dates_read_as_the_program_prints_them(values):
    truth = values.truth
    printed = [truth[name] for name in ("moment", "zoned", "length", "id")]
    assert arguments(values, "Money") == [sequence("decimal[]", *truth["decimals"]), *printed]


def test_structs_and_boxes(values):
    mixed, pair = arguments(values, "Structs")
    assert untyped(mixed.pop("Pair")) == {"key": "k", "value": 8}
    assert untyped(mixed) == {"Small": 1, "Name": "m", "At": point(3, 0.5), "Maybe": 9, "Colour": "Green"}
    assert (untyped(pair), only(values, "Structs")["result"]) == ({"Item1": 1, "Item2": "one"}, point(3, 0.5))
    grow = only(values, "Mixed.Grow")
    assert (grow["this"]["Small"], grow["result"]) == (1, 3)
    assert arguments(values, "Boxes") == [7, "Green", point(1, 2), "text", {"$type": "Action"}]


def test_ref_and_out_before_and_after(values):
    call = only(values, "References")
    assert call["arguments"] == {"point": point(3, 0.5), "word": "old", "moment": values.truth["moment"]}
    assert call["out"] == {"point": point(30, 0.5), "word": "new", "count": 99}
    assert call["result"] == point(30, 0.5)


def test_the_first_items_of_arrays_lists_and_spans(values):
    assert arguments(values, "Collections") == [
        sequence("int[]", *range(10), length=25),
        sequence("List<string>", "a", None),
        sequence("Point[]", point(1, 2)),
        sequence("int[,]", 1, 2, 3, 4),
        sequence("int[][]", sequence("int[]", 5), sequence("int[]")),
        sequence("Level[]", "High"),
    ]
    assert arguments(values, "Odd")[0]["$items"] == ["late"]
    spans = [sequence("Span<long>", 1, 2, 3), "cdef", sequence("Span<string>", "new"), sequence("Span<Point>")]
    assert (arguments(values, "Spans"), only(values, "Spans")["result"]) == (spans, "def")


def test_arguments_are_as_they_were_at_the_call(values):
    assert arguments(values, "Clear") == [sequence("List<int>", 1, 2, 3)]
    assert only(values, "Dog.Rename")["this"]["Friend"]["Name"] == "Rex"


def test_memory_that_cannot_be_read_is_left_unread(values):
    assert arguments(values, "Unreadable") == [{"$type": "Span<int>", "$unread": True}, None]


def test_an_object_shows_its_fields_to_the_depth_and_none_of_its_code_runs(values):
    dog = only(values, "Dog.Rename")["this"]
    assert (dog["$type"], dog["legs"], dog["Name"], dog["Born"]) == ("Dog", 4, "Rex", "2020-02-29T00:00:00")
    assert dog["Friend"]["Friend"] == {"$type": "Dog", "$more": True}
    assert values.truth["intrusions"] == 0


def test_each_instantiation_has_its_own_types(values):
    shared, unshared = values.of("Swap<TOther>")
    assert (shared["this"]["$type"], shared["this"]["Item"]) == ("Crate<string>", "s")
    assert (shared["arguments"], shared["result"]) == ({"old": "old", "other": 2.5}, 2.5)
    assert (unshared["this"]["Item"], unshared["arguments"]["old"]) == (point(1, 2), point(3, 4))
    assert unshared["result"]["Name"] == "Max"


def test_each_frame_that_an_exception_leaves_shows_it(values):
    inner = {"$type": "FormatException", "Message": "inner", "InnerException": None}
    thrown = {"$type": "RefusedException", "Message": "refused", "InnerException": inner, "Code": 3}
    for call in (only(values, "Raise"), only(values, "Refuse")):
        assert (call["ending"], call["arguments"], call["exception"]) == ("threw", {"code": 3}, thrown)
        assert not {"result", "out"} & set(call)
    assert (only(values, "Outer")["ending"], only(values, "Outer")["result"]) == ("returned", -1)


def test_an_async_method_shows_its_arguments_and_what_the_duration_covers(values):
    later, now = only(values, "Waits.LaterAsync"), only(values, "Waits.NowAsync")
    assert (later["arguments"], later["duration_covers"]) == ({"number": 11}, "until_first_wait")
    assert (later["result"]["Status"], now["result"]["Result"]) == ("Pending", 13)
    assert only(values, "Counting")["duration_covers"] == "making_the_iterator"
    assert only(values, "Outer")["duration_covers"] == "call"


def test_locals_by_their_pdb_names(values):
    found = only(values, "Locals")["locals"]
    assert (found["total"], found["text"], found["corner"]) == (6, "n432", point(4, 5))


def test_locals_without_a_pdb_are_numbered(workspace):
    folder = shutil.copytree(NEWEST.programs / "Traced", workspace.folder / "copy")
    (folder / "Traced.pdb").unlink()
    copy = Program((NEWEST.dotnet, folder / "Traced.dll", "Values"), NEWEST.major_version)
    watched = watch_by_launch(workspace, copy, "*.Values.Locals", "--locals")
    assert list(only(watched, "Locals")["locals"].items())[:2] == [("local0", 6), ("local1", "n432")]
    assert "PDB" in watched.messages


def test_depth_items_and_length_are_the_users_to_set(workspace):
    options = ("--depth", 1, "--items", 2, "--length", 3)
    watched = watch_by_launch(workspace, NEWEST.traced("Values"), "Traced.*", *options)
    assert only(watched, "Dog.Rename")["this"]["Friend"] == {"$type": "Dog", "$more": True}
    assert arguments(watched, "Collections")[0] == sequence("int[]", 0, 1, length=25)
    assert arguments(watched, "Texts")[0] == {"$type": "string", "$length": 9, "$start": "grö"}


@pytest.mark.parametrize("option", ["--interp=-inline", "-O=-all", "-O=all"])
def test_monos_other_ways_to_run_give_the_same_values(workspace, option):
    def seen(*options):
        watched = watch_by_launch(workspace, MONO.traced("Values", *options), "Traced.Values.*", "--rate", 10_000)
        assert "inlines" not in watched.messages
        methods = ("Numbers", "Money", "Structs", "References", "Spans", "Collections", "Raise")
        return [[only(watched, method).get(key) for key in ("arguments", "result", "exception")] for method in methods]

    assert seen(option) == seen()


def check_edges(workspace, program):
    watched = watch_by_launch(workspace, program, "Traced.Edges.*", "--locals")
    beyond = [call["arguments"]["nothing"] for call in watched.of("PastTheEnd")]
    assert len(beyond) == 12 and all(value is None or value.get("$unread") for value in beyond)
    assert arguments(watched, "Within") == [{"$type": "Edges.Guest"}]
    assert watched.truth == 42 and only(watched, "Unassigned")["result"] == 0
    return watched


def test_what_is_no_object_is_not_read_as_one(workspace, any_runtime):
    assert arguments(check_edges(workspace, any_runtime.traced("Edges")), "Same<T>") == [42]


@pytest.mark.parametrize("option", ["--interp=-inline", "-O=unsafe", "--hybrid-aot"])
def test_nor_is_a_shared_number_or_an_unassigned_local(workspace, option):
    assert arguments(check_edges(workspace, MONO.traced("Edges", option)), "Same<T>") in ([42], [{"$unread": True}])


def test_the_interpreters_inlining_is_told_of(workspace):
    assert "--interp=-inline" in watch_by_launch(workspace, MONO.traced("Values", "--interp"), "*.Outer").messages


def test_values_stay_right_while_the_collector_moves_them(workspace, any_runtime):
    options = ("--rate", 1_000_000, "--depth", 3)
    watched = watch_by_launch(workspace, any_runtime.traced("Moving"), "*.Moving.Check", *options)
    assert sorted(call["arguments"]["number"] for call in watched.calls) == list(range(watched.truth["calls"]))
    assert wrong_moving_calls(watched.calls) == []
    assert watched.truth["collections"] > 20

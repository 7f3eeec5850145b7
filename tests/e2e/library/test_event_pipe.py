"""EventPipe sessions and providers, against EventSource, EventListener and the runtime's own trace file."""

import pytest

SOLD = {
    "flag": True,
    "letter": "é",
    "i8": -8,
    "u8": 200,
    "i16": -1600,
    "u16": 60000,
    "i32": -320000,
    "u32": 4000000000,
    "i64": -(2**63),
    "u64": 2**64 - 1,
    "f32": 0.5,
    "f64": -0.1,
    "guid": "00112233-4455-6677-8899-aabbccddeeff",
    "text": "grüß 😀",
}
SESSION_KEYWORDS = 0xF000_0000_0000  # an EventSource adds them to every event
KNOWN_RUNTIME_EVENTS = [
    "GCStart",
    "GCEnd",
    "GCSuspendEEBegin",
    "GCRestartEEEnd",
    "GCAllocationTick",
    "ExceptionThrown",
    "ContentionStart",
    "ContentionStop",
    "MethodLoadVerbose",
    "AssemblyLoad",
]


@pytest.fixture
def trace_file(shared_workspace, runtime):
    return shared_workspace.folder / f"{runtime}.nettrace"


@pytest.fixture
def run(profiled, runtime, trace_file):
    return profiled(
        runtime,
        "event pipe",
        "Events",
        DOTNET_EnableEventPipe="1",
        DOTNET_EventPipeConfig="Tests-Native:0x4:3",
        DOTNET_EventPipeOutputPath=str(trace_file),
        DOTNET_EventPipeRundown="0",
    )


def events_of(run, provider):
    return {event["name"]: event for event in run.seen("event") if event["provider"] == provider}


def test_an_event_source_is_decoded(run):
    events = events_of(run, "Subjects-Shop")
    assert events["Sold"]["values"] == SOLD
    assert events["Sold"]["about"] == [7, 2, SESSION_KEYWORDS | 0x4, 3, 9]


def test_a_session_filters_and_passes_its_arguments(run):
    assert set(events_of(run, "Subjects-Shop")) == {"Sold", "Closing"}
    assert run.truth("command")[0] == {"flavour": "mint"}


def test_a_provider_that_is_added_later_delivers_objects_and_arrays(run):
    events = events_of(run, "Subjects-Described")
    assert events["Nested"]["values"] == {"paid": True, "buyer": {"name": "Ann", "age": 30}}
    assert events["Listed"]["values"] == {"sizes": [1, -2, 3], "label": "s"}
    assert events["Stamped"]["values"] == {"when": 133_000_000_000_000_000}


def test_the_runtimes_events_are_decoded_as_a_listener_does(run):
    seen = [(event["name"], event["values"]) for event in run.seen("event")]
    # A listener names the fields of an event's newest version, and has no value for those that were not sent.
    heard = [
        (event["name"].split("_V")[0], {name: value for name, value in event["values"].items() if value is not None})
        for event in run.truth("heard")[0]
    ]
    for known in KNOWN_RUNTIME_EVENTS:
        assert known in dict(heard)
        assert [values for name, values in heard if name == known and (name, values) not in seen] == []


def test_a_session_stops_from_inside_a_delivery(run):
    assert run.seen("stopped in delivery") == [["late", "S_FALSE"]]
    assert run.seen("stopped") == ["S_OK"]
    assert run.truth("enabled") == [True, False]


def test_a_session_stops_at_shutdown(run):
    assert run.seen("stopped at shutdown") == ["S_OK"]


def test_the_thread_that_starts_a_session_may_still_call_the_runtime(run):
    assert run.seen("call after start") == ["S_OK"]


def test_a_provider_writes_what_an_event_source_would(run):
    ours, theirs = events_of(run, "Tests-Native")["Sold"], events_of(run, "Subjects-Shop")["Sold"]
    assert ours["about"] == [7, 2, 0x4, 3, 9]
    for part in ("values", "payload"):
        assert ours[part] == theirs[part]


def test_a_providers_event_reaches_another_sessions_file(run, trace_file):
    trace = trace_file.read_bytes()
    assert trace.count(bytes(events_of(run, "Subjects-Shop")["Sold"]["payload"])) == 1
    for name in ("Tests-Native", "Sold", *SOLD):
        assert f"{name}\0".encode("utf-16-le") in trace


def test_arrays_enums_and_activities_are_written(run):
    events = events_of(run, "Tests-Plain")
    assert events["Listed"]["values"] == {"sizes": [1, -2, 3], "reason": 1}
    assert events["Empty"]["activity"] == SOLD["guid"]
    assert [event["about"][0] for event in events.values()] == [1, 2]


def test_a_provider_hears_what_sessions_want(run):
    from_file, from_both, *_ = run.seen("demand")
    assert from_file == [True, 3, 0x4, []]
    assert from_both == [True, 5, 0xC, [["a", "1"], ["b", "2"]]]


def test_a_huge_payload_and_a_used_id_are_refused(run):
    assert run.seen("refused") == ["CLDB_E_TOO_BIG", "E_INVALIDARG"]

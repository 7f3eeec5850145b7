"""Reads a push.v1.PushRequest, and refuses what Pyroscope 2.2.1 would with its default limits."""

import gzip
import re
import time
from collections import Counter, defaultdict
from dataclasses import dataclass

from testbed.stacks import Stack, Stacks

MINUTE_NS = 60 * 10**9


class Refusal(Exception):
    pass


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Refusal(otherwise)


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while True:
        value |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 0x80:
            return value, at


class _Message:
    """Protobuf's wire format, as far as these messages use it."""

    def __init__(self, data: bytes) -> None:
        self._numbers: dict[int, list[int]] = defaultdict(list)
        self.blobs: dict[int, list[bytes]] = defaultdict(list)
        at = 0
        while at < len(data):
            key, at = _varint(data, at)
            value, at = _varint(data, at)
            _require(key & 7 in (0, 2), "an unknown wire type")
            if key & 7 == 0:
                self._numbers[key >> 3].append(value)
            else:
                _require(at + value <= len(data), "a field past the end")
                self.blobs[key >> 3].append(data[at : at + value])
                at += value

    def number(self, field: int) -> int:
        return [0, *self._numbers[field]][-1]

    def text(self, field: int) -> str:
        return [b"", *self.blobs[field]][-1].decode()

    def messages(self, field: int) -> list["_Message"]:
        return [_Message(blob) for blob in self.blobs[field]]

    def repeated(self, field: int) -> list[int]:
        values = list(self._numbers[field])
        for packed in self.blobs[field]:
            at = 0
            while at < len(packed):
                value, at = _varint(packed, at)
                values.append(value)
        return values


@dataclass(frozen=True)
class Profile:
    labels: dict[str, str]
    start_ns: int
    duration_ns: int
    period: int
    # By the id that Grafana asks for.
    stacks: dict[str, Stacks]
    pprof: bytes


def _labels_of(series: _Message) -> dict[str, str]:
    pairs = [(label.text(1), label.text(2)) for label in series.messages(1)]
    labels = dict(pairs)
    _require(len({name.replace(".", "_") for name in labels}) == len(pairs), "duplicate label name")
    _require(len(labels) <= 30, "too many label names")
    _require(labels.get("__name__") and labels.get("service_name"), "no metric name, or no service name")
    for name, value in pairs:
        _require(re.fullmatch(r"[A-Za-z_.][\w.]{0,1023}", name, re.ASCII), "invalid label name")
        _require(len(value.encode()) <= 2048, "label value too long")
    return labels


def _profile_of(labels: dict[str, str], pprof: bytes) -> Profile:
    message = _Message(gzip.decompress(pprof))
    strings = [blob.decode() for blob in message.blobs[6]]
    _require(strings[:1] == [""], "string 0 should be empty")
    start_ns = message.number(9)
    _require(-60 * MINUTE_NS < start_ns - time.time_ns() < 10 * MINUTE_NS, "outside of the ingestion window")

    def spelled(value_type: _Message) -> str:
        return f"{strings[value_type.number(1)]}:{strings[value_type.number(2)]}"

    period_type = "".join(map(spelled, message.messages(11))) or ":"
    ids = [f"{labels['__name__']}:{spelled(each)}:{period_type}" for each in message.messages(1)]
    _require(ids and "-" not in "".join(ids), "no sample type, or one with a hyphen")
    # The server would not refuse these, but subtract each profile from the next.
    is_cumulative = labels.get("__delta__") != "false" and any(each.startswith("memory:alloc_") for each in ids)
    _require(not is_cumulative, "allocations would be taken for sums since the start")

    functions = {each.number(1): strings[each.number(2)] for each in message.messages(5)}
    locations = {
        each.number(1): [functions[line.number(1)] for line in each.messages(4)] for each in message.messages(4)
    }
    _require(0 not in functions and 0 not in locations, "an id is 0")
    samples = message.messages(2)
    _require(len(samples) <= 16_000, "too many samples")
    sums: list[Counter[Stack]] = [Counter() for _ in ids]
    for sample in samples:
        _require(not sample.blobs[3], "each sample label would make a series of its own")
        stack = tuple(reversed([name for location in sample.repeated(1) for name in locations[location]]))
        values = sample.repeated(2)
        _require(len(values) == len(ids) and max(values) < 1 << 63, "sample values do not fit their types")
        for column, value in zip(sums, values):
            column[stack] += value
    stacks = {each: Stacks(dict(+column)) for each, column in zip(ids, sums)}
    return Profile(labels, start_ns, message.number(10), message.number(12), stacks, pprof)


def read_push_request(body: bytes) -> list[Profile]:
    try:
        profiles = [
            _profile_of(_labels_of(series), sample.blobs[1][0])
            for series in _Message(body).messages(1)
            for sample in series.messages(2)
        ]
    except (LookupError, ValueError, OSError, EOFError) as error:
        raise Refusal(f"malformed: {error!r}") from error
    _require(profiles, "no profiles received")
    _require(sum(len(gzip.decompress(each.pprof)) for each in profiles) <= 2 << 20, "past the burst size")
    keys = [(str(sorted(each.labels.items())), each.start_ns, kind) for each in profiles for kind in each.stacks]
    _require(len(set(keys)) == len(keys), "of profiles with the same series and time, one would be kept")
    return profiles

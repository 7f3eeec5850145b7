"""Reads the samples in dotnet-trace's own file. Its exports merge them, and lose their number and dates."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path

_MAGIC = b"Nettrace\x14\0\0\0!FastSerialization.1"
_BEGIN_OBJECT = 5
_PROVIDER = "Microsoft-DotNETCore-SampleProfiler".encode("utf-16-le")


@dataclass(frozen=True)
class Sample:
    unix_ns: int
    depth: int


@dataclass(frozen=True)
class _Event:
    kind: int
    stack: int
    ticks: int
    payload: bytes


class _Cursor:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def take(self, size: int) -> bytes:
        self.at += size
        if self.at > len(self.data):
            raise ValueError("the nettrace file is cut short")
        return self.data[self.at - size : self.at]

    def integer(self, size: int) -> int:
        return int.from_bytes(self.take(size), "little")

    def varint(self) -> int:
        value = shift = 0
        while (byte := self.integer(1)) & 0x80:
            value |= (byte & 0x7F) << shift
            shift += 7
        return value | byte << shift


def read_samples(path: Path) -> list[Sample]:
    file = _Cursor(path.read_bytes())
    if file.take(len(_MAGIC)) != _MAGIC or _next_object(file) != b"Trace":
        raise ValueError(f"{path} is not in version 4 or 5 of the nettrace format")
    year, month, _, day, hour, minute, second, ms = struct.unpack("<8H", file.take(16))
    start_ticks, tick_hz, pointer_size = struct.unpack("<qqi12xx", file.take(33))
    start_ns = (
        int(datetime(year, month, day, hour, minute, second, 0, timezone.utc).timestamp()) * 10**9 + ms * 10**6
    )

    sample_kinds = set()
    depths = {0: 0}
    samples = []
    while name := _next_object(file):
        size = file.integer(4)
        file.take(-file.at % 4)
        block = _Cursor(file.take(size))
        file.take(1)
        if name == b"MetadataBlock":
            for event in _events(block):
                if event.payload.startswith(_PROVIDER, 4):
                    sample_kinds.add(int.from_bytes(event.payload[:4], "little"))
        elif name == b"StackBlock":
            first, count = block.integer(4), block.integer(4)
            for stack in range(first, first + count):
                depths[stack] = len(block.take(block.integer(4))) // pointer_size
        elif name == b"EventBlock":
            for event in _events(block):
                if event.kind in sample_kinds:
                    unix_ns = start_ns + (event.ticks - start_ticks) * 10**9 // tick_hz
                    samples.append(Sample(unix_ns, depths[event.stack]))
    return samples


def _next_object(file: _Cursor) -> bytes | None:
    """The name of its type, which stands after two tags and two versions, and before a tag."""
    if file.integer(1) != _BEGIN_OBJECT:
        return None
    file.take(10)
    return file.take(file.integer(4) + 1)[:-1]


def _events(block: _Cursor) -> Iterator[_Event]:
    """An event's header holds only the fields that differ from the event before."""
    header_size, compressed = block.integer(2), block.integer(2) & 1
    if not compressed:
        raise ValueError("the nettrace file has uncompressed event headers")
    block.take(header_size - 4)
    kind = stack = ticks = payload_size = 0
    while block.at < len(block.data):
        present = block.integer(1)
        if present & 1:
            kind = block.varint()
        # The sequence number, capturing thread and processor; then the thread.
        for _ in range(3 * bool(present & 2) + bool(present & 4)):
            block.varint()
        if present & 8:
            stack = block.varint()
        ticks = (ticks + block.varint()) % 2**64
        # Two activity ids.
        block.take(16 * (bool(present & 16) + bool(present & 32)))
        if present & 128:
            payload_size = block.varint()
        yield _Event(kind, stack, ticks, block.take(payload_size))

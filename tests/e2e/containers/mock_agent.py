"""Stands in for an agent that sends what it likes. Usage: mock_agent.py PROTOCOL BEHAVIOUR [ARGUMENT]..."""

import itertools
import os
import random
import socket
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress

STRING, PROCESS, THREAD, MODULE, METHOD, FRAME, STACKS, SAMPLE = 1, 2, 4, 5, 6, 7, 8, 9
HELLO, FAILED, RENEW = 2, 5, 7
NATIVE, TYPE = 2, 6
Field = int | str | bytes
_strings = itertools.count(1)


def number(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + number(value >> 7)


def sized(body: bytes) -> bytes:
    return number(len(body)) + body


def record(kind: int, *fields: Field, strings: Iterator[int] = _strings) -> bytes:
    texts = b"".join(number(STRING) + sized(field.encode()) for field in fields if isinstance(field, str))
    ids = [next(strings) if isinstance(field, str) else field for field in fields]
    return texts + number(kind) + sized(b"".join(each if isinstance(each, bytes) else number(each) for each in ids))


def records(*parts: bytes) -> bytes:
    return struct.pack("<II", 2, sum(map(len, parts))) + b"".join(parts)


def message(kind: int, *fields: Field) -> bytes:
    body = record(kind, *fields, strings=itertools.count(1))
    return struct.pack("<II", 1, len(body)) + body


def opening(*paths: str, build_id: str = "", address: int = 0) -> bytes:
    """One sample in a native function of each file. It claims to be process 1."""
    parts = [record(PROCESS, 1, 0, "mock"), record(THREAD, 1, 1, "main")]
    for each, path in enumerate(paths or ["/absent"], 1):
        parts.append(record(MODULE, 0, f"module{each}", path, build_id))
        parts.append(record(FRAME, NATIVE, 0, 0, each, address))
        parts.append(record(STACKS, 0, number(1) + number(each)))
        parts.append(record(SAMPLE, 0, 1, each, number(1) + sized(number(1) + number(1000))))
    return records(*parts)


def naming(build_id: str, address: str, *paths: str) -> Iterator[bytes]:
    yield opening(*paths, build_id=build_id, address=int(address))


def garbage() -> Iterator[bytes]:
    yield opening() + random.Random(1).randbytes(1 << 16)


def garbage_records() -> Iterator[bytes]:
    yield opening() + records(random.Random(1).randbytes(1 << 16))


def stalled() -> Iterator[bytes]:
    yield opening() + struct.pack("<II", 2, 1000) + b"half"
    sys.stdin.read()


def endless_nothing() -> Iterator[bytes]:
    yield opening()
    yield from itertools.repeat(records() * 4096 + records(record(99) * 4096))


def endless_definitions() -> Iterator[bytes]:
    yield opening()
    text = next(_strings)
    yield records(number(STRING) + sized(b"x" * 100_000))
    yield from itertools.repeat(records(record(MODULE, 0, text, text, text, text) * 100_000))


def noise() -> Iterator[bytes]:
    yield records(random.Random(1).randbytes(1 << 16))


def kept_definitions() -> Iterator[bytes]:
    """Each renewal forgets the frames, but keeps the stack that holds them all."""
    yield opening()
    frames = number(STRING) + sized(b"x" * 100_000) + record(FRAME, TYPE, 0, 0, 0, 0, 0, 1) * 100
    callees = record(STACKS, 1, number(100) + bytes(range(1, 101)))
    for stack in itertools.chain([1], itertools.repeat(101)):
        yield message(RENEW, 1, number(1) + number(stack), number(1) + number(1)) + records(frames, callees)


def escapes() -> Iterator[bytes]:
    yield opening() + message(FAILED, "\x1b[2Jcause", "\x1b]0;cure\x07")


def main(protocol: str, behaviour: str, *arguments: str) -> None:
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"\0clrscope-agent-{os.stat('/proc/self/ns/pid').st_ino}-{os.getpid()}")
        listener.listen()
        print("ready", flush=True)
        with listener.accept()[0] as tool, suppress(ConnectionError):
            blames = behaviour == "blaming"
            tool.sendall(message(HELLO, int(protocol), "0", int(blames), int(arguments[0]) if blames else 0))
            for data in globals()[behaviour](*arguments) if tool.recv(4096) else []:
                tool.sendall(data)
    sys.stdin.read()


if __name__ == "__main__":
    main(*sys.argv[1:])

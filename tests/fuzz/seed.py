"""Writes each fuzzer's first inputs. Usage: seed.py CORPUS_FOLDER FILE..., with recordings, assemblies and PDBs."""

import json
import struct
import sys
import zlib
from pathlib import Path

# A longer seed mostly repeats samples, and makes each run slow.
LONGEST_RECORDS = 8192
NAMES = ["N.T!M", "A.ni.dll!N.T..ctor", r"N.Base`2+<Get\,Set>d__6[[N.P`1[T], Lib, Version=1.0],X[,]]!MoveNext"]


def records_in(recording: bytes) -> bytes:
    """Those of its first process."""
    records, offset = b"", 12
    while offset + 16 <= len(recording):
        process, size = struct.unpack_from("<II", recording, offset)
        offset += 16 + size
        if process == 0:
            records += zlib.decompress(recording[offset - size : offset])
    return records


def seeds_from(content: bytes) -> dict[str, bytes]:
    if content.startswith(b"CLRSCOPE"):
        return {"recording": content, "records": records_in(content)[:LONGEST_RECORDS]}
    metadata = {"metadata": content[content.index(b"BSJB") :]}
    return {**metadata, "image": content} if content.startswith(b"MZ") else metadata


def main(corpus: Path, files: list[Path]) -> None:
    seeds = {file.name: seeds_from(file.read_bytes()) for file in files}
    seeds["names.json"] = {"chains": json.dumps({name: [NAMES, [1, 0, 2**40]] for name in NAMES}).encode()}
    for name, by_fuzzer in seeds.items():
        for fuzzer, content in by_fuzzer.items():
            (corpus / fuzzer).mkdir(parents=True, exist_ok=True)
            (corpus / fuzzer / name).write_bytes(content)


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(argument) for argument in sys.argv[2:]])

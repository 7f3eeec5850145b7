"""The rows of a module, as tests/profilers/metadata_rows.cpp and Subjects/MetadataRows.cs note them."""

from typing import Any

Rows = dict[int, Any]

TYPE_REF, TYPE_DEF, FIELD, METHOD, PARAM = 0x01, 0x02, 0x04, 0x06, 0x08
ATTRIBUTE, PERMISSION, EVENT, PROPERTY, GENERIC_PARAM = 0x0C, 0x0E, 0x14, 0x17, 0x2A
ASSEMBLY, ASSEMBLY_REF, FILE, EXPORTED_TYPE, RESOURCE = 0x20, 0x23, 0x26, 0x27, 0x28


def by_token(noted: dict[str, Any]) -> Rows:
    return {int(token): row for token, row in noted.items()}


def table(rows: Rows, kind: int) -> Rows:
    return {token: row for token, row in rows.items() if token >> 24 == kind}


def differences(seen: Rows, true: Rows) -> dict[str, tuple[Any, Any]]:
    """The first few, since pytest takes minutes to explain thousands."""
    tokens = sorted(token for token in seen.keys() | true.keys() if seen.get(token) != true.get(token))
    return {f"{token:#010x}": (seen.get(token), true.get(token)) for token in tokens[:5]}

#!/usr/bin/env python3
"""Writes abi_facts.inc from a table of the runtime's slots: generate_abi_facts.py clr-abi.tsv > abi_facts.inc"""

import csv
import re
import sys
from pathlib import Path

# In corprof.idl these annotate a buffer with _Out_writes_to_(size, *count), and the table took that comma for another
# parameter. The counts here are the IDL's.
PARAMETER_COUNTS = {
    "EventPipeGetProviderInfo": 4,
    "GetAppDomainInfo": 5,
    "GetAssemblyInfo": 6,
    "GetEnvironmentVariable": 4,
    "GetModuleInfo": 6,
    "GetModuleInfo2": 7,
    "GetRuntimeInformation": 9,
}


def snake_case(name: str) -> str:
    for word in ("ReJIT", "JITed", "VTable", "IDs"):
        name = name.replace(word, word.capitalize())
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def main(table: Path) -> None:
    interfaces: dict[str, list[dict[str, str]]] = {}
    for row in csv.DictReader(table.read_text().splitlines(), delimiter="\t"):
        interfaces.setdefault(row["interface"], []).append(row)
    print("// The runtime's interface ids, slots and parameter counts. Written by generate_abi_facts.py.")
    for name, rows in interfaces.items():
        print(f'ABI_INTERFACE({name}, {rows[0]["base"]}, "{rows[0]["iid"].lower()}", {int(rows[-1]["slot"]) + 1})')
        for row in rows:
            count = PARAMETER_COUNTS.get(row["method"], int(row["parameters"]))
            print(f"ABI_SLOT({name}, {snake_case(row['method'])}, {row['slot']}, {count})")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

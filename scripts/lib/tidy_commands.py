"""Writes the compile commands that clang-tidy reads, and prints their files.

usage: tidy_commands.py OUTPUT_FOLDER NATIVE_BUILD [CROSS_BUILD]... <SOURCES

A cross build adds only the sources that no build before it has.
"""

import json
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# Clang refuses these options of GCC's. Precompiled headers may be GCC's too.
NOT_FOR_CLANG = re.compile(
    r" (-fno-gnu-unique|-fno-devirtualize-speculatively|-fno-keep-inline-dllexport|--?specs=\S+"
    r"""|(-Xclang )?-include(-pch)? (-Xclang )?("[^"]*cmake_pch\.hxx[^"]*"|\S*cmake_pch\.hxx\S*))"""
)
# These change no finding, and a precompiled header serves only the options that it was made with.
FOR_CODE_GENERATION = re.compile(r" (-O\w|-fPI[CE]|-fvisibility\S*|-pthread)(?= )")
# The targets that take precompiled headers in other builds too.
COMPONENT, UNIT_TEST = re.compile(r"/src/.*/clrscope(_\w+)?\.dir/"), re.compile(r"/tests/unit/.*_test\.dir/")
PLATFORM_FOLDERS = {"windows", "windows-x64", "arm64", "linux-arm64", "musl"}


def commands_of(build: Path) -> Iterator[tuple[str, str, list[Path]]]:
    """Each command's folder, its text without the files at its end, and the sources that it compiles."""
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        names = re.findall(r'#include "(.*)"', file.read_text()) if file.parent.name == "Unity" else [file]
        yield entry["directory"], entry["command"].rpartition(" -o ")[0], [Path(name).resolve() for name in names]


def cross_options(command: str, language: str, folder: str) -> list[str]:
    """The compiler's target and include folders, but for its intrinsics, of which Clang has its own."""
    query = ["env", "LC_ALL=C", *shlex.split(command), "-E", "-v", "-x", language, "/dev/null"]
    told = subprocess.run(query, cwd=folder, capture_output=True, text=True, check=True)
    [target] = re.findall(r"^Target: (.*)", told.stderr, re.MULTILINE)
    searched = told.stderr.partition("<...> search starts here:\n")[2].partition("End of search list")[0]
    options = [f"--target={target}", "-nostdlibinc"]
    for path in (Path(folder, line.strip()).resolve() for line in searched.splitlines()):
        if "c++" in path.parts:
            options.append(f"-isystem{path}")
        elif not ((path / "stdatomic.h").exists() or path.name == "include-fixed" or str(path) in command):
            options.append(f"-idirafter{path}")
    return options


def precompile(header: Path, lines: list[str], *macros: str) -> Path:
    header.write_text("".join(lines))
    # The macros are those of the build's own commands.
    options = ["-std=c++20", "-DNDEBUG", *macros, "-w", "-fpch-instantiate-templates", "-x", "c++-header"]
    subprocess.run(["clang++-22", *options, header, "-o", header.with_suffix(".pch")], check=True)
    return header.with_suffix(".pch")


def use_precompiled_headers(entries: list[dict[str, str]], output: Path, native: Path) -> None:
    """Parsing them would be a third of the work. GCC compiles the components without, so it finds missing includes."""
    listed = (native / "tests/CMakeFiles/test_headers.dir/cmake_pch.hxx").read_text()
    lines = re.findall(r"#include .*\n", listed)
    for users, header in (
        (UNIT_TEST, precompile(output / "for_tests.h", lines, "-DGTEST_HAS_PTHREAD=1")),
        (COMPONENT, precompile(output / "standard.h", [line for line in lines if "/" not in line])),
    ):
        for entry in entries:
            if users.search(entry["file"]) and entry["file"].endswith(".cxx"):
                entry["command"] = FOR_CODE_GENERATION.sub("", entry["command"])
                entry["command"] += f" -include-pch {shlex.quote(str(header))}"


def main(output: Path, native: Path, *cross_builds: Path) -> None:
    own = {Path(name).resolve() for name in sys.stdin.read().splitlines()}
    entries = [
        entry | {"command": NOT_FOR_CLANG.sub("", entry["command"])}
        for entry in json.loads((native / "compile_commands.json").read_text())
        if "cmake_pch" not in entry["file"]
    ]
    use_precompiled_headers(entries, output.resolve(), native)
    left = own.difference(*(sources for _, _, sources in commands_of(native)))

    for build in cross_builds:
        for folder, command, sources in commands_of(build):
            if not (new := [source for source in sources if source in left]):
                continue
            left.difference_update(new)
            file = output.resolve() / f"{build.name}-{len(entries)}{new[0].suffix}"
            file.write_text("".join(f'#include "{source}"\n' for source in new))
            command = NOT_FOR_CLANG.sub("", command)
            options = cross_options(command, "c" if file.suffix == ".c" else "c++", folder)
            for_clang = f"{command} {shlex.join([*options, '-c', str(file)])}"
            entries.append({"directory": folder, "file": str(file), "command": for_clang})

    (output / "compile_commands.json").write_text(json.dumps(entries))
    print(*dict.fromkeys(entry["file"] for entry in entries), sep="\n")
    if missed := [str(source) for source in left if PLATFORM_FOLDERS & set(source.relative_to(Path.cwd()).parts)]:
        sys.exit(f"error: no preset compiles these, so they cannot be checked: {' '.join(sorted(missed))}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

"""The tarballs and the zip work wherever they are unpacked, and hold what their licences ask for."""

import re
import tarfile

import pytest
from checks import WORK, assert_saw_steady_work
from made import GLIBC, MANUAL, ON_MUSL, VERSION, Elf, assert_profiles, stated_glibc

from testbed import layout, windows
from testbed.programs import NEWEST, Program
from testbed.pyroscope import DIRECT, Certificate, Pyroscope
from testbed.recording import Recording

EVERYWHERE = {"cli11", "fmtlib", "tl-expected", "nlohmann-json3", "protozero"}
ON_LINUX = {*EVERYWHERE, "gcc-12", "zlib", "curl", "openssl", "elfutils", "xz-utils", "bzip2", "ncurses"}


def test_the_manual_names_every_package(packages):
    named = re.findall(r"^\| `(\S+\.(?:gz|deb|zip|nupkg))` \|", MANUAL.replace("VERSION", VERSION), re.MULTILINE)
    rids = ("linux-x64", "linux-musl-x64", "linux-arm64", "win-x64")
    assert {name.replace("RID", rid) for name in named for rid in rids} == {path.name for path in packages.iterdir()}


@pytest.mark.parametrize("package", ["linux-x64", "linux-musl-x64"])
def test_a_tarball_profiles_programs_on_glibc_and_on_musl(workspace, unpacked, package):
    workspace.tool = unpacked[package] / "bin/clrscope"
    assert workspace.clrscope("--version").succeed().stdout == f"clrscope {VERSION}\n"
    assert_profiles(workspace)
    assert_profiles(workspace, ON_MUSL, by_attach=True)


@pytest.mark.parametrize("package", ["linux-x64", "linux-musl-x64"])
def test_a_tarball_pushes_over_tls_with_the_libraries_that_it_carries(workspace, unpacked, package):
    workspace.tool = unpacked[package] / "bin/clrscope"
    certificate, steady = Certificate.make(workspace), NEWEST.scenario("steady", seconds=0.2)
    with Pyroscope(certificate=certificate) as server:
        pushing = ("--push", server.url, "--ca-file", certificate.authority)
        tool = workspace.clrscope("record", *pushing, "-o", "periods", "--", *steady.command, variables=DIRECT)
        assert_saw_steady_work(cpu_ns=steady.measurements(tool.succeed())["cpu_ns"], stacks=server.stacks())


def test_the_tool_loads_only_glibc_from_the_system(workspace, unpacked):
    link = workspace.folder / "link"
    link.symlink_to(unpacked["linux-x64"] / "bin/clrscope")
    loaded = dict(
        re.findall(r"(\S+) => (.*) \(", workspace.output_of(link, variables={"LD_TRACE_LOADED_OBJECTS": "1"}))
    )
    carried = {name for name, path in loaded.items() if path.startswith(f"{unpacked['linux-x64']}/")}
    assert loaded.keys() - carried <= GLIBC
    # Their licence asks that they can be replaced.
    assert {"libelf.so.1", "libdw.so.1"} <= carried


@pytest.mark.parametrize("rid", ["linux-x64", "linux-arm64"])
def test_the_manual_states_the_tools_oldest_glibc(unpacked, rid):
    shared = list((unpacked[rid] / "lib/clrscope/shared").iterdir())
    files = [Elf.read(path) for path in (unpacked[rid] / "bin/clrscope", *shared)]
    assert set().union(*(file.needed for file in files)) - GLIBC == {path.name for path in shared}
    assert files[0].search_paths == ["$ORIGIN/../lib/clrscope/shared"]
    assert max(file.glibc for file in files) == stated_glibc(f"`clrscope-VERSION-{rid}.tar.gz`")


def test_the_tool_for_musl_needs_nothing(unpacked):
    assert not Elf.read(unpacked["linux-musl-x64"] / "bin/clrscope").needed


def test_the_tarball_for_arm64_profiles_under_emulation(workspace, unpacked):
    qemu = ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu")
    scenarios = layout.BUILD / "linux-arm64/programs/Scenarios/Scenarios.dll"
    program = Program((*qemu, layout.DEPS / "linux-arm64/dotnet-10/dotnet", scenarios, "steady", "seconds=0.3"), 10)
    path = workspace.new_path(".clrscope")
    tool = workspace.start(
        *qemu, unpacked["linux-arm64"] / "bin/clrscope", "record", "-o", path, "--", *program.command
    )
    truth = program.measurements(tool.succeed())
    # The emulator translates the scenario's own start too, on the same clock.
    assert Recording(workspace, path).stacks().through(WORK).total > truth["cpu_ns"] / 4


def test_the_zip_profiles_under_wine(unpacked):
    with windows.windows_machine() as machine, windows.WindowsWorkspace(machine) as workspace:
        workspace.tool = unpacked["win-x64"] / "bin/clrscope.exe"
        assert workspace.clrscope("--version").succeed().stdout.strip() == f"clrscope {VERSION}"
        assert_profiles(workspace, windows.NEWEST)


@pytest.mark.parametrize(
    "rid, sources",
    [
        ("linux-x64", {*ON_LINUX, "musl"}),
        ("linux-musl-x64", {*ON_LINUX, "musl", "glibc"}),
        ("linux-arm64", ON_LINUX),
        ("win-x64", {*EVERYWHERE, "gcc-mingw-w64", "mingw-w64", "libz-mingw-w64"}),
    ],
)
def test_notices_name_each_librarys_source_and_hold_the_licences_that_they_cite(unpacked, rid, sources):
    notices = (unpacked[rid] / "share/doc/clrscope/NOTICES.txt").read_text()
    assert notices.startswith((layout.ROOT / "LICENSE").read_text())
    assert set(re.findall(r"^(\S+) \d\S*\n==", notices, re.MULTILINE)) == sources
    assert ("LLVM Exceptions" in notices) >= ("musl" in sources)
    assert "GCC RUNTIME LIBRARY EXCEPTION" in notices
    if "elfutils" in sources:
        assert re.search(r"GNU LESSER GENERAL PUBLIC LICENSE\s+Version 3", notices)
        assert re.search(r"GNU GENERAL PUBLIC LICENSE\s+Version 3", notices)
        assert re.search(r"Apache License\s+Version 2.0", notices)
    if "glibc" in sources:
        assert re.search(r"GNU LESSER GENERAL PUBLIC LICENSE\s+Version 2.1", notices)


def test_the_static_tool_comes_with_the_source_to_link_it_again(workspace, unpacked):
    workspace.output_of("tar", "--extract", "--file", unpacked["linux-musl-x64"] / "share/doc/clrscope/source.tar.gz")
    source = workspace.folder / f"clrscope-{VERSION}"
    workspace.output_of("cmake", "-S", source, "--preset", "release")
    # Configuring fails if a source is missing. Compiling would take minutes.
    commands = workspace.output_of("ninja", "-C", source / "build", "-t", "commands", "clrscope-static")
    assert "-static-pie" in commands and str(layout.ROOT) not in commands


def test_a_tarball_is_roots_and_readable_by_all(packages):
    with tarfile.open(packages / f"clrscope-{VERSION}-linux-x64.tar.gz") as archive:
        assert {(member.uid, member.gid, member.mode) for member in archive} == {(0, 0, 0o644), (0, 0, 0o755)}


@pytest.mark.parametrize(
    "arguments, code, cause",
    [
        (["rpm"], 2, "unexpected arguments: rpm"),
        (["-o"], 2, "unexpected arguments: -o"),
        (["--target", "osx-x64"], 1, "there is no package for osx-x64"),
        (["deb", "--target", "win-x64"], 1, "there is no deb package for win-x64"),
    ],
)
def test_the_script_refuses_what_it_cannot_make(workspace, arguments, code, cause):
    script = workspace.start(layout.ROOT / "scripts/package", "--no-build", *arguments)
    assert script.wait() == code and script.stderr.startswith(f"error: {cause}\n")

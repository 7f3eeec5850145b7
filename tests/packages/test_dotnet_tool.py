"""`dotnet tool install` from a folder gives a command that is the native tool."""

import re
import signal
import zipfile
from pathlib import Path

import pytest
from made import ON_MUSL, VERSION, assert_profiles

from testbed import layout
from testbed.programs import NEWEST
from testbed.recording import start_recorder


@pytest.fixture(scope="module")
def command(shared_workspace, packages):
    home = shared_workspace.folder / "home"
    home.mkdir()
    variables = {"HOME": str(home), "DOTNET_CLI_HOME": str(home), "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false"}
    install = ("tool", "install", "--global", "--source", packages, "ClrScope.Tool")
    shared_workspace.output_of(layout.SDK / "dotnet", *install, variables=variables)
    return home / ".dotnet/tools/clrscope"


@pytest.fixture
def workspace(workspace, command):
    workspace.tool = command
    return workspace


def test_it_profiles_programs_on_glibc_and_on_musl(workspace):
    assert_profiles(workspace, by_attach=True)
    assert_profiles(workspace, ON_MUSL)


def test_a_launched_program_keeps_its_streams_and_exit_code(workspace):
    tool = start_recorder(
        workspace, "--", "sh", "-c", '"$@"; echo said >&2; exit 7', "sh", *NEWEST.scenario("echo").command
    ).process
    tool.send("größer\n")
    tool.close_input()
    assert (tool.wait(), tool.stdout) == (7, "größer\n")
    assert "said" in tool.stderr.splitlines()
    assert workspace.clrscope("--no-such-option").wait() == 2


def test_the_process_is_the_tool_so_sigterm_keeps_the_recording(workspace, unpacked):
    target = NEWEST.scenario("steady").start(workspace)
    recorder = start_recorder(workspace, "-p", target.pid).wait_for_records()
    assert (
        Path(f"/proc/{recorder.process.pid}/exe").read_bytes() == (unpacked["linux-x64"] / "bin/clrscope").read_bytes()
    )
    recorder.process.signal(signal.SIGTERM)
    assert not recorder.finish().json("info")["cut_short"] and target.running


def test_each_systems_package_has_the_files_of_its_archive(packages, unpacked):
    index = zipfile.ZipFile(packages / f"ClrScope.Tool.{VERSION}.nupkg").read("tools/any/any/DotnetToolSettings.xml")
    ids = dict(re.findall(r'RuntimeIdentifier="(\S+)" Id="(\S+)"', index.decode()))
    assert ids.keys() == unpacked.keys()
    for rid, folder in unpacked.items():
        with zipfile.ZipFile(packages / f"{ids[rid]}.{VERSION}.nupkg") as package:
            [entry] = re.findall(
                r'EntryPoint="(\S+)"', package.read(f"tools/any/{rid}/DotnetToolSettings.xml").decode()
            )
            libraries = [path for path in folder.glob("lib/clrscope/**/*") if path.is_file()]
            for path in (folder / entry, folder / "share/doc/clrscope/NOTICES.txt", *libraries):
                assert package.read(f"tools/any/{rid}/{path.relative_to(folder)}") == path.read_bytes()

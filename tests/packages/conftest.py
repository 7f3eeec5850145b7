"""Makes every package once, and unpacks them outside the checkout."""

import subprocess

import pytest

from testbed import layout

pytest.register_assert_rewrite("checks", "made", "trace_checks")

from made import VERSION  # noqa: E402


@pytest.fixture(scope="session")
def packages(shared_workspace):
    command = [layout.ROOT / "scripts/package", "--no-build", "-o", "the packages"]
    printed = subprocess.run(command, cwd=shared_workspace.folder, check=True, stdout=subprocess.PIPE, text=True).stdout
    folder = shared_workspace.folder / "the packages"
    assert sorted(printed.splitlines()) == sorted(map(str, folder.iterdir()))
    return folder


@pytest.fixture(scope="session")
def unpacked(shared_workspace, packages):
    """The folder of each target's archive, moved."""
    folders = {}
    for rid in ("linux-x64", "linux-musl-x64", "linux-arm64", "win-x64"):
        name = f"clrscope-{VERSION}-{rid}"
        if rid == "win-x64":
            shared_workspace.output_of("unzip", packages / f"{name}.zip")
        else:
            shared_workspace.output_of("tar", "--extract", "--file", packages / f"{name}.tar.gz")
        folders[rid] = (shared_workspace.folder / name).rename(shared_workspace.folder / f"moved {rid}")
    return folders

"""dpkg installs the .deb, checks its dependencies, and removes all of it."""

import gzip
import re
import shutil

import pytest
from made import ON_MUSL, VERSION, Elf, assert_profiles

from testbed import layout


@pytest.fixture
def deb(packages):
    return packages / f"clrscope_{VERSION}_amd64.deb"


def test_it_installs_profiles_and_is_purged(workspace, deb):
    root = workspace.folder / "root"
    (root / "var/lib/dpkg").mkdir(parents=True)
    # The root takes this machine's packages for its own. A slim image's dpkg would leave out manuals.
    shutil.copy("/var/lib/dpkg/status", root / "var/lib/dpkg")
    dpkg = ("dpkg", f"--root={root}", "--log=dpkg.log", "--force-not-root,bad-path,unsafe-io", "--path-include=*")
    workspace.output_of(*dpkg, "--install", deb)
    assert workspace.output_of(*dpkg, "--verify", "clrscope") == ""

    workspace.tool = root / "usr/bin/clrscope"
    assert_profiles(workspace, by_attach=True)
    assert_profiles(workspace, ON_MUSL)

    share = root / "usr/share"
    assert gzip.decompress((share / "man/man1/clrscope.1.gz").read_bytes()).decode() == printed(workspace, "manual")
    assert (share / "bash-completion/completions/clrscope").read_text() == printed(workspace, "completion", "bash")
    assert (share / "zsh/vendor-completions/_clrscope").read_text() == printed(workspace, "completion", "zsh")
    assert (share / "fish/vendor_completions.d/clrscope.fish").read_text() == printed(workspace, "completion", "fish")
    assert (share / "doc/clrscope/copyright").read_text().startswith((layout.ROOT / "LICENSE").read_text())
    assert (root / "usr/lib/cmake/clrscope/clrscope-config.cmake").exists()

    workspace.output_of(*dpkg, "--purge", "clrscope")
    assert not list(root.glob("usr/**/*[cC]lr[sS]cope*"))


def printed(workspace, *arguments):
    return workspace.clrscope(*arguments).succeed().stdout


def test_it_depends_on_the_owner_of_each_library_that_the_tool_needs(workspace, deb):
    patterns = [f"*/lib/x86_64-linux-gnu/{name}" for name in Elf.read(layout.TOOL).needed]
    owners = set(re.findall(r"^([^:]+):amd64: /(?:usr/)?lib/", workspace.output_of("dpkg", "-S", *patterns), re.M))
    depends = workspace.output_of("dpkg-deb", "--field", deb, "Depends")
    assert "libdw1" in owners and {each.split()[0] for each in depends.split(",")} == owners

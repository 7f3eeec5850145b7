"""Another project gets the library from the tarball with find_package, or from git with FetchContent."""

import re
import shutil
import subprocess
from pathlib import Path

from made import Elf

from testbed import layout
from testbed.programs import NEWEST

FETCHING = """include(FetchContent)
FetchContent_Declare(clrscope GIT_REPOSITORY "file://{repository}" GIT_TAG main)
FetchContent_MakeAvailable(clrscope)"""


def build_and_run(workspace, project, *options):
    build = project / "build"
    workspace.output_of("cmake", "-S", project, "-B", build, "-G", "Ninja", *options)
    # On a busy machine, compiling outlasts the workspace's patience.
    subprocess.run(["cmake", "--build", build], check=True)
    assert Elf.read(build / "libjit-log.so").exports == {"DllGetClassObject"}
    run = workspace.clrscope("run", "--profiler", build / "libjit-log.so", "--", *NEWEST.scenario("exit").command)
    assert "jit Scenarios.Program.Main(string[])" in run.succeed().stderr
    return build


def test_find_package_in_the_tarball(workspace, unpacked):
    workspace.tool = unpacked["linux-x64"] / "bin/clrscope"
    project = shutil.copytree(layout.ROOT / "examples/jit-log", workspace.folder / "project")
    build_and_run(workspace, project, f"-DCMAKE_PREFIX_PATH={unpacked['linux-x64']}")


def test_fetch_content_builds_only_the_library_and_needs_nothing_of_the_tools(workspace):
    # Of the files as they are now, committed or not.
    repository = workspace.folder / "clrscope.git"
    workspace.output_of("git", "init", "--bare", "--initial-branch=main", repository)
    git = ("git", "--git-dir", repository, "--work-tree", layout.ROOT, "-c", "user.name=T", "-c", "user.email=t@t")
    workspace.output_of(*git, "add", "CMakeLists.txt", "cmake", "include", "src")
    workspace.output_of(*git, "commit", "--no-gpg-sign", "--message=All")

    project = shutil.copytree(layout.ROOT / "examples/jit-log", workspace.folder / "project")
    lists = project / "CMakeLists.txt"
    lists.write_text(
        lists.read_text().replace("find_package(clrscope REQUIRED)", FETCHING.format(repository=repository))
    )
    # In the place of the download that a machine without tl::expected makes.
    shutil.copytree("/usr/include/tl", workspace.folder / "expected/include/tl")
    without = (
        "-DCMAKE_DISABLE_FIND_PACKAGE_tl-expected=ON",
        f"-DFETCHCONTENT_SOURCE_DIR_TL-EXPECTED={workspace.folder}/expected",
    )
    build = build_and_run(workspace, project, *without, "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0")

    assert {path.stem for path in build.rglob("*.a")} == {
        f"libclrscope_{name}" for name in ("base", "metadata", "il", "clr")
    }
    read = {
        Path(name).resolve()
        for name in re.findall(r"^ +(/.*)", workspace.output_of("ninja", "-C", build, "-t", "deps"), re.M)
    }
    system_headers = [path for path in read if path.is_relative_to("/usr")]
    owners = set(re.findall(r"^([^:]+):", workspace.output_of("dpkg", "--search", *system_headers), re.M))
    assert owners == {"libc6-dev", "linux-libc-dev", "libgcc-12-dev", "libstdc++-12-dev"}
    assert not re.findall(r"^(\w+)_DIR:PATH=/usr", (build / "CMakeCache.txt").read_text(), re.M)

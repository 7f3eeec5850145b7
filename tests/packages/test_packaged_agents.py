"""What programs load needs only their C library, and runs on a real glibc 2.17."""

import errno
import json
import shutil

import pytest
from made import GLIBC, Elf, stated_glibc
from trace_checks import assert_counts_equal

from testbed import layout
from testbed.programs import Runtime
from testbed.recording import record_by_attach
from testbed.tracing import trace_by_launch

FOR_CORECLR = {"libclrscope-agent.so": {"DllGetClassObject"}, "libclrscope-loader.so": {"DllGetClassObject"}}
FOR_MONO = {
    "libmono-profiler-clrscope.so": {"mono_profiler_init_clrscope"},
    "libmono-profiler-clrscope_loader.so": {"mono_profiler_init_clrscope_loader"},
    "libclrscope-mono-host.so": {"mono_debug_init", "mono_jit_init", "mono_jit_init_version"},
}
OLD = layout.DEPS / "glibc-2.17"
SYSROOT = OLD / "x86_64-conda-linux-gnu/sysroot"
OLD_LOADER = SYSROOT / "lib64/ld-2.17.so"
OLD_LIBRARIES = ("--inhibit-cache", "--library-path", f"{SYSROOT}/lib64:{OLD}/lib")


@pytest.mark.parametrize(
    "package, rid, exports",
    [
        ("linux-x64", "linux-x64", FOR_CORECLR | FOR_MONO),
        ("linux-x64", "linux-musl-x64", FOR_CORECLR),
        ("linux-musl-x64", "linux-x64", FOR_CORECLR | FOR_MONO),
        ("linux-musl-x64", "linux-musl-x64", FOR_CORECLR),
        ("linux-arm64", "linux-arm64", FOR_CORECLR),
    ],
)
def test_agents_need_only_the_c_library_and_export_only_their_entry_points(unpacked, package, rid, exports):
    agents = {path.name: Elf.read(path) for path in (unpacked[package] / "lib/clrscope" / rid).iterdir()}
    assert {name: agent.exports for name, agent in agents.items()} == exports
    for name, agent in agents.items():
        assert not agent.search_paths, name
        if "musl" in rid:
            assert (agent.needed, agent.versions) == ({"libc.so"}, set()), name
        else:
            assert {"libc.so.6"} <= agent.needed <= GLIBC, name
            assert all(version.startswith("GLIBC_2.") for version in agent.versions), name
            assert agent.glibc <= stated_glibc("the agents") == (2, 17), f"{name}: see cmake/old_glibc.cmake"


def test_the_packaged_agent_is_the_one_that_all_other_tests_load(unpacked):
    assert (unpacked["linux-x64"] / layout.AGENT.relative_to(layout.BUILD)).read_bytes() == layout.AGENT.read_bytes()


def test_glibc_2_17_has_every_symbol_of_every_agent(workspace, unpacked):
    checking = {"LD_TRACE_LOADED_OBJECTS": "1", "LD_WARN": "1", "LD_BIND_NOW": "1"}
    for agent in (unpacked["linux-x64"] / "lib/clrscope/linux-x64").iterdir():
        loader = workspace.start(OLD_LOADER, *OLD_LIBRARIES, agent, variables=checking).succeed()
        assert f"libc.so.6 => {SYSROOT}/" in loader.stdout
        assert not loader.stderr and "not found" not in loader.stdout, loader


@pytest.mark.parametrize("is_old", [True, False], ids=["2.17", "system"])
def test_throws_timed_waits_and_file_status_work(workspace, is_old):
    (workspace.folder / "target").write_text("x" * 4321)
    (workspace.folder / "link").symlink_to("target")
    getconf = (OLD_LOADER, *OLD_LIBRARIES, SYSROOT / "usr/bin/getconf") if is_old else ("getconf",)
    preload = {"LD_PRELOAD": shutil.copy(layout.BUILD / "tests/packages/libold_glibc_probe.so", workspace.folder)}
    results, version = workspace.output_of(*getconf, "GNU_LIBC_VERSION", variables=preload).splitlines()
    assert (version == "glibc 2.17") == is_old
    seen = json.loads(results)
    assert seen.pop("free_lock")[0]
    for wait in ("condition", "held_lock"):
        has_succeeded, milliseconds = seen.pop(wait)
        assert not has_succeeded and milliseconds > 59
    assert seen == {"stat": 4321, "lstat": len("target"), "fstat": 4321, "missing": -errno.ENOENT, "caught": "refused"}


@pytest.fixture
def on_old_glibc(workspace, unpacked):
    """The start of a command. `dotnet` looks for its runtime beside the process's executable, which is the loader."""
    workspace.tool = unpacked["linux-x64"] / "bin/clrscope"
    workspace.environment["DOTNET_SYSTEM_GLOBALIZATION_INVARIANT"] = "1"
    dotnet = Runtime(8).dotnet
    for part in ("host", "shared"):
        (workspace.folder / part).symlink_to(dotnet.with_name(part))
    return (shutil.copy(OLD_LOADER, workspace.folder / "dotnet"), *OLD_LIBRARIES)


def test_net8_on_glibc_2_17_is_sampled_after_an_attach(workspace, on_old_glibc):
    steady = Runtime(8).scenario("steady", seconds=0.4)
    run = record_by_attach(workspace, steady.under(*on_old_glibc), "-e", "all")
    work = run.recording.stacks().through("Scenarios.Steady.Work(")
    assert work.total == pytest.approx(run.truth["cpu_ns"], rel=0.15, abs=40e6)
    assert work.share_through("Scenarios.Program.Main(") > 0.99
    # Since 2.34 that function is in libc.so.6.
    assert run.recording.stacks("--idle", by="wall").through("libpthread.so.0!pthread_cond_wait").total > 0


def test_net8_on_glibc_2_17_is_traced_exactly(workspace, on_old_glibc):
    shapes = Runtime(8).traced("Shapes").under(*on_old_glibc)
    assert_counts_equal(trace_by_launch(workspace, shapes, "--small"), "Traced.Shapes.")

"""Where the scripts put things."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = ROOT / "build"
TOOL = BUILD / "bin/clrscope"
AGENT = BUILD / "lib/clrscope/linux-x64/libclrscope-agent.so"
MONO_AGENT = AGENT.with_name("libmono-profiler-clrscope.so")
PROGRAMS = BUILD / "programs"
FORBID_PERF = PROGRAMS / "forbid-perf"
DEPS = ROOT / ".deps"
SDK = DEPS / "dotnet-10"
TEST_PROFILERS = BUILD / "tests/profilers/libtest_profilers.so"

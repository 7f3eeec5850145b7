"""The page of unreached methods, against the calls that the other tests here really made."""

import json
import re
from pathlib import Path

import pytest

from testbed import layout

PAGE = layout.ROOT / "docs/library/unreached.md"
ITEMS = {
    "ICorProfilerObjectEnum": "ObjectId",
    "ICorProfilerFunctionEnum": "FunctionVersion",
    "ICorProfilerModuleEnum": "ModuleId",
    "ICorProfilerMethodEnum": "ModuleMethod",
    "ICorProfilerThreadEnum": "ThreadId",
}


def pattern_of(interface, method):
    """What the counted function is called. A callback is counted where it enters the library."""
    family = interface.rstrip("0123456789")
    if family == "ICorProfilerCallback":
        return rf"::dispatch<.*(Profiler|adapt)::{method}\b"
    if family in ITEMS:
        return rf"clrscope::Enumerator<clrscope::{ITEMS[family]}>::{method}\("
    wrapper = "Runtime" if family == "ICorProfilerInfo" else re.sub("^I(CorProfiler)?", "", family)
    return rf"(^| )clrscope::{wrapper}::{method}[(<[]"


@pytest.fixture
def called(request, shared_workspace):
    ran = {item.path for item in request.session.items}
    if request.config.option.keyword or not ran >= set(Path(__file__).parent.glob("test_*.py")):
        pytest.skip("it needs all the other tests of this folder")
    counts = shared_workspace.folder / "counts"
    names = []
    for data in counts.rglob("*.gcda"):
        data.with_suffix(".gcno").symlink_to("/" / data.relative_to(counts).with_suffix(".gcno"))
        report = json.loads(shared_workspace.output_of("gcov", "--json-format", "--stdout", data))
        for file in report["files"]:
            names += [function["demangled_name"] for function in file["functions"] if function["execution_count"]]
    return [name for name in names if "{lambda" not in name.split("(")[0] and "clrscope::" in name]


def test_the_reference_lists_exactly_what_no_test_reaches(called):
    slots = re.findall(r"ABI_SLOT\((\w+), (\w+),", (layout.ROOT / "tests/unit/clr/abi_facts.inc").read_text())
    unreached = []
    for interface, method in slots:
        pattern = re.compile(pattern_of(interface, method))
        if not any(pattern.search(name) for name in called if method in name):
            unreached.append(method)

    page = PAGE.read_text()
    listed = [name for row in re.findall(r"^\| (`.*?) \|", page, re.M) for name in re.findall(r"`(\w+)`", row)]
    assert sorted(unreached) == sorted(listed), " ".join(sorted(unreached))
    assert f"{len(slots) - len(unreached)} of the {len(slots)} methods" in page

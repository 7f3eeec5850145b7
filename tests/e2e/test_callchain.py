"""Call chains, against the map that the real crossgen2 writes and the calls in Chained's source."""

import json
import os
import re
import shutil

import pytest

from testbed import layout
from testbed.programs import NEWEST
from testbed.recording import start_recorder

FOLDER = layout.PROGRAMS / "Chained"
ASSEMBLY = FOLDER / "Chained.dll"
CROSSGEN2 = FOLDER / "crossgen2/crossgen2"
FRAMEWORK = max(layout.SDK.glob("shared/Microsoft.NETCore.App/10.*"))
PAIRS = [(f"Callers__{heat}", f"Callees__Of{heat}") for heat in ("Hottest", "Hotter", "Hot")]
HOT, SPIN = "Chained.Callers!Hot", "Chained.Work!Spin"


def export(recording, *options):
    path = recording.workspace.new_path(".callchain.json")
    recording.text("export", "-o", path, *options)
    return path


def edges_in(path):
    chains = json.loads(path.read_text())
    return {(caller, callee): count for caller in chains for callee, count in zip(*chains[caller], strict=True)}


def precompile(workspace, assembly, profile=None):
    """Returns the image, and its methods in the order of their addresses."""
    image = workspace.new_path("") / "Chained.dll"
    image.parent.mkdir()
    ordering = ("--callchain-profile", profile, "--method-layout", "callfrequency") if profile else ()
    workspace.output_of(CROSSGEN2, assembly, "-o", image, "-r", FRAMEWORK / "*.dll", "--map", *ordering)
    rows = re.findall(r"^0x(\w+) .*\| (\S+)\s+\(MethodWithGCInfo\)", image.with_suffix(".map").read_text(), re.M)
    return image, [name for _, name in sorted(rows)]


def place(methods, pattern):
    (index,) = [i for i, name in enumerate(methods) if re.search(pattern + "$", name)]
    return index


def distances(methods):
    return [place(methods, callee) - place(methods, caller) for caller, callee in PAIRS]


@pytest.fixture(scope="module", params=["coreclr", "mono"])
def command(request, shared_workspace):
    if request.param == "coreclr":
        return NEWEST.dotnet, ASSEMBLY
    assembly = shared_workspace.folder / "Chained.exe"
    shared_workspace.output_of(
        "mcs", "-optimize", f"-out:{assembly}", layout.ROOT / "tests/programs/Chained/Program.cs"
    )
    return "mono", assembly


@pytest.fixture(scope="module")
def traced(shared_workspace, command):
    return start_recorder(shared_workspace, "--small", "--", *command, 10, verb="trace").finish()


@pytest.fixture(scope="module")
def sampled(shared_workspace, command):
    return start_recorder(shared_workspace, "--", *command, 20_000_000).finish()


@pytest.fixture(scope="module", params=["sampled", "traced"])
def exported(request, sampled, traced):
    return export(sampled) if request.param == "sampled" else export(traced, "--by", "calls")


@pytest.fixture(scope="module")
def laid_out(shared_workspace, command, exported):
    return precompile(shared_workspace, command[1], exported)


def test_without_a_profile_the_pairs_are_apart_and_cold_code_is_first(workspace, command):
    _, methods = precompile(workspace, command[1])
    assert min(distances(methods)) > 5
    assert place(methods, "Cold__Unused") == 0


def test_crossgen2_makes_neighbours_of_the_hot_pairs_and_the_result_runs(workspace, laid_out):
    image, methods = laid_out
    assert distances(methods) == [1, 1, 1]

    shutil.copy(FOLDER / "Chained.runtimeconfig.json", image.parent)
    jitted = workspace.folder / "jitted.txt"
    listing = {"DOTNET_JitStdOutFile": str(jitted), "DOTNET_JitDisasmSummary": "1"}
    printed = workspace.output_of(NEWEST.dotnet, ASSEMBLY, 1000, variables=listing)
    assert "Callers:Hottest" in jitted.read_text()
    jitted.write_text("")
    assert workspace.output_of(NEWEST.dotnet, image, 1000, variables=listing) == printed
    assert "Callers:Hottest" not in jitted.read_text()


def test_crossgen2_finds_every_kind_of_method(laid_out):
    _, methods = laid_out
    kinds = [
        "Shapes___ctor",
        "Shapes___cctor",
        "Shapes__Recurse",
        "Shapes__System_IDisposable_Dispose",
        r"_Lambda_[bm]__\w+",
        "Lid.*__Canon.*__Open",
        "Price__CompareTo",
    ]
    # What crossgen2 does not find keeps its old order, behind all that it does.
    assert [kind for kind in kinds if place(methods, kind) > place(methods, "Cold__Unused")] == []


def test_crossgen2_finds_state_machines(laid_out):
    _, methods = laid_out
    for kind in (r"_SaveAsync_\w+__MoveNext", r"GetEnumerator_\w+__MoveNext"):
        assert place(methods, kind) < place(methods, "Cold__Unused")


@pytest.mark.parametrize("command", ["coreclr"], indirect=True)
def test_a_sampled_export_tells_instantiations_apart(workspace, sampled):
    _, methods = precompile(workspace, ASSEMBLY, export(sampled))
    assert place(methods, "Lid.*Price.*__Open") < place(methods, "Cold__Unused")


def test_every_exported_name_resolves(workspace, command, exported):
    framework = "/usr/lib/mono/4.5" if command[0] == "mono" else FRAMEWORK
    checked = json.loads(
        workspace.clrscope("callchain", exported, "--ref", command[1], framework, "--json").succeed().stdout
    )
    assert checked["unresolved"] == []
    assert {(edge["caller"], edge["callee"]): edge["count"] for edge in checked["edges"]} == edges_in(exported)


def test_a_trace_gives_the_calls_in_the_source(traced):
    edges = edges_in(export(traced, "--by", "calls"))
    calls = {
        ("Program.Main", "Callers.Hottest"): 1,
        ("Callers.Hottest", "Callees.OfHottest"): 12,
        ("Callers.Hot", "Callees.OfHot"): 3,
        ("Shapes.Recurse", "Shapes.Recurse"): 4,
        ("Shapes..ctor", "Work.Spin"): 1,
    }
    assert {pair: edges[tuple(f"Chained.dll!Chained.{name}" for name in pair)] for pair in calls} == calls


def test_folded_stacks_are_refused_and_an_earlier_export_is_kept(workspace):
    (workspace.folder / "app.folded").write_text("App.Main();App.Run() 3\n")
    (workspace.folder / "app.callchain.json").write_text("{}")
    tool = workspace.clrscope("export", "app.folded", "-o", "app.callchain.json")
    assert tool.wait() == 1 and "needs a recording" in tool.stderr
    assert (workspace.folder / "app.callchain.json").read_text() == "{}"


def start_check(workspace, chains, *options, references=(ASSEMBLY, FRAMEWORK)):
    (workspace.folder / "in.json").write_text(chains if isinstance(chains, str) else json.dumps(chains))
    return workspace.clrscope("callchain", "in.json", "--ref", *references, *options)


def check(workspace, chains, *options, **references):
    return json.loads(start_check(workspace, chains, "--json", *options, **references).succeed().stdout)


def calling(*callees):
    return {HOT: [callees, [1] * len(callees)]}


def test_spellings_of_one_method_add_up(workspace):
    methods = [
        [SPIN, *(f"Chained.{ending}!Chained.Work.Spin" for ending in ("dll", "exe", "ni.dll", "ni.exe"))],
        ["Chained.Shapes!.ctor", "chained.dll!Chained.Shapes..ctor"],
        ["Chained.Shapes!.cctor", "Chained.dll!Chained.Shapes..cctor"],
        ["Chained.Box`1+Lid[System.__Canon]!Open", "Chained.dll!Chained.Box`1+Lid[System.__Canon].Open"],
        ["Chained.Box`1+Lid[System.Int32]!Open", "Chained.Box`1+Lid[[System.Int32, mscorlib, Version=4.0.0.0]]!Open"],
        ["System.Lazy`1[System.__Canon]!CreateValue", "netstandard.dll!System.Lazy`1[System.__Canon].CreateValue"],
        ["System.Linq.Enumerable!Any", "System.Core.ni.dll!System.Linq.Enumerable.Any"],
        [
            "System.Collections.Generic.List`1+Enumerator[System.__Canon]!MoveNext",
            "mscorlib.ni.dll!System.Collections.Generic.List`1+Enumerator[System.__Canon].MoveNext",
        ],
    ]
    names = sum(methods, [])
    checked = check(workspace, calling(*names))
    assert checked["attempted"] == checked["resolved"] == len(names) + 1
    assert {edge["callee"]: edge["count"] for edge in checked["edges"]} == {each[0]: len(each) for each in methods}


def test_each_unresolved_name_has_its_reason_and_no_edge(workspace):
    reasons = {
        "Main": "exactly one '!'",
        "Chained.Missing!Run": "no reference has the type Chained.Missing",
        "Chained.Shapes+Missing!Run": "has no type Chained.Shapes+Missing",
        "Chained.Work!ToString": "has no method ToString",
        "ntdll.dll!RtlUserThreadStart": "followed by Namespace.Type.Method",
        "Other.dll!Chained.Work.Spin": "Other is not among the references",
        "Chained.dll!System.String.Concat": "Chained has no type System.String",
        "mscorlib.dll!System.String.Concat": "forwarded to the assembly System.Private.CoreLib",
        "Chained.Box`1+Lid[System.__Canon,System.__Canon]!Open": "takes 1 generic argument, not 2",
        "Chained.Box`1+Lid[Chained.Missing]!Open": "in a generic argument",
    }
    chains = {**calling(SPIN, *reasons), "Main": [["Chained.Box`1+Lid[System.Int32]!Open"], [5]]}
    checked = check(workspace, chains, references=(ASSEMBLY, FRAMEWORK / "mscorlib.dll"))
    assert (checked["attempted"], checked["resolved"]) == (len(reasons) + 3, 3)
    assert checked["edges"] == [{"caller": HOT, "callee": SPIN, "count": 1}]
    assert [each["name"] for each in checked["unresolved"] if reasons[each["name"]] in each["reason"]] == list(reasons)


def test_the_text_tells_of_overloads_and_keeps_names_as_text(workspace):
    text = start_check(workspace, calling("Chained.Shapes!Overloaded", "\x1b[2J!Run")).succeed().stdout
    assert text.startswith(f"{HOT}\n  1  Chained.Shapes!Overloaded\n")
    assert "the first of 2 overloads wins: Chained.Shapes.Overloaded(int)" in text
    assert "Resolved 2 of 3 names" in text
    assert "\x1b" not in text


def test_sums_keep_64_bits_and_the_cleaned_profile_suits_crossgen2(workspace):
    entry = f'"{HOT}": [["Chained.Callees!OfHot", "Missing!Run", "Chained.Callees!OfHot"], [{2**42}, 1, {2**42}]]'
    # Scaled alike, each of these fits 32 bits long before their sum does.
    others = f'"Chained.Program!Main": [["{SPIN}", "{HOT}", "Chained.Callers!Hotter"], {[2 * 10**12] * 3}]'
    checked = check(workspace, f"{{{entry}, {others}, {entry}}}", "-o", "clean.json")
    assert [edge["count"] for edge in checked["edges"]] == [2**44, *[2 * 10**12] * 3]
    _, methods = precompile(workspace, ASSEMBLY, workspace.folder / "clean.json")
    assert (place(methods, "Callers__Hot"), place(methods, "Callees__OfHot")) == (0, 1)


def test_a_folder_may_hold_native_and_damaged_files(workspace):
    shutil.copy(ASSEMBLY, workspace.folder)
    shutil.copy(FRAMEWORK / "libclrjit.so", workspace.folder / "elf.dll")
    image = bytearray(ASSEMBLY.read_bytes())
    (workspace.folder / "cut.dll").write_bytes(image[:1000])
    cli_directory = int.from_bytes(image[0x3C:0x40], "little") + 24 + 208
    image[cli_directory : cli_directory + 8] = bytes(8)
    (workspace.folder / "native.exe").write_bytes(image)

    tool = start_check(workspace, calling(SPIN), references=["."]).succeed()
    assert "Resolved 2 of 2" in tool.stdout
    assert re.findall(r"\w+\.(?:dll|exe)", tool.stderr) == ["cut.dll"]
    tool = start_check(workspace, calling(SPIN), references=["native.exe"])
    assert tool.wait() == 1 and "native.exe is not a .NET assembly" in tool.stderr


def test_a_failure_leaves_the_output_and_the_inputs(workspace):
    kept = workspace.folder / "out.json"
    kept.write_text("earlier")
    assert start_check(workspace, "{", "-o", kept).wait() == 1
    assert start_check(workspace, calling(SPIN), "-o", "./in.json").wait() == 2
    assert json.loads((workspace.folder / "in.json").read_text()) == {HOT: [[SPIN], [1]]}

    no_room = ("bash", "-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "bash")
    assert workspace.start(*no_room, layout.TOOL, "callchain", "in.json", "--ref", ASSEMBLY, "-o", kept).wait() == 1
    assert kept.read_text() == "earlier"
    assert sorted(os.listdir(workspace.folder)) == ["in.json", "out.json"]


def test_a_file_past_the_limit_is_refused(workspace):
    with open(workspace.folder / "huge.json", "wb") as sparse:
        sparse.truncate(2**40)
    tool = workspace.clrscope("callchain", "huge.json", "--ref", ASSEMBLY)
    assert tool.wait() == 1 and "limit of 1 GB" in tool.stderr

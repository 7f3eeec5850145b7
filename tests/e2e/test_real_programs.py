"""Reports on the C# compiler, on Kestrel and on the demo name their hot methods."""

from testbed import layout
from testbed.compiler import compile_command
from testbed.recording import attach, start_recorder
from testbed.service import fetch_quotes


def test_the_csharp_compiler(workspace):
    command = compile_command(workspace.folder, classes=150)
    recording = start_recorder(workspace, "--", *command).finish()
    assert (workspace.folder / "Generated.dll").stat().st_size > 0

    stacks = recording.stacks(by="samples")
    assert stacks.share_through("Microsoft.CodeAnalysis.CSharp.MethodCompiler.CompileMethod(") > 0.15
    assert stacks.share_through("libclrjit.so!") > 0.02
    assert stacks.share_rooted() > 0.99
    assert stacks.share_through("[unknown]") < 0.02, stacks.through("[unknown]")
    assert "Microsoft.CodeAnalysis.CSharp." in recording.text("report", "--managed-only")


def test_kestrel_under_load(workspace, runtime):
    program = runtime.service()
    service = program.start(workspace)
    unrecorded = fetch_quotes(service, 200)
    recorder = attach(workspace, service.pid)
    recorded = fetch_quotes(service, 3000)
    recording = recorder.stop()
    assert recorded[:200] == unrecorded
    assert program.finish(service)["requests"] == 3200

    hottest = recording.json("report", "--managed-only")["methods"][:3]
    assert "Service.Pricing.QuoteFor(int)" in [method["name"] for method in hottest]
    stacks = recording.stacks()
    assert stacks.through("Service.Pricing.QuoteFor(").share_through("Microsoft.AspNetCore.Server.Kestrel.") > 0.99
    assert stacks.share_rooted() > 0.98


def test_quickstart_prints_the_demos_hot_methods(workspace):
    assert "Demo.Customers.EditDistance(" in workspace.output_of(layout.ROOT / "scripts/quickstart")

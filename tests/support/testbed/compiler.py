"""The SDK's C# compiler as a program to profile, with generated source to keep it busy."""

from pathlib import Path

from testbed import layout
from testbed.process import Argument

_CLASS = """
public sealed record Entry{n}(int Id, string Name, decimal Amount);

public sealed class Ledger{n}<T> where T : IComparable<T>
{{
    readonly Dictionary<string, List<Entry{n}>> entries = new();

    public decimal Total(Func<Entry{n}, T> key, T least) =>
        entries.Values.SelectMany(list => list).Where(entry => key(entry).CompareTo(least) > {n} % 2)
            .GroupBy(entry => entry.Name).Select(group => group.Sum(entry => entry.Amount)).Max();

    public async Task<string> DescribeAsync(object item)
    {{
        await Task.Delay({n});
        return item switch
        {{
            Entry{n} {{ Id: > {n}, Name: var name }} => $"{{name}} is late",
            int[] and [var first, .., var last] => (first + last).ToString(),
            _ => string.Join(", ", Names()),
        }};
    }}

    IEnumerable<string> Names()
    {{
        foreach (var (name, list) in entries)
        {{
            if (list.Count > {n}) yield return name;
        }}
    }}
}}
"""


def compile_command(folder: Path, classes: int = 300) -> list[Argument]:
    """Writes the source in `folder`, and returns the command that compiles it to `folder`/Generated.dll."""
    usings = "".join(f"using System{name};\n" for name in ("", ".Collections.Generic", ".Linq", ".Threading.Tasks"))
    source = folder / "Generated.cs"
    source.write_text(usings + "".join(_CLASS.format(n=n) for n in range(classes)))

    compiler = max(layout.SDK.glob("sdk/10.*/Roslyn/bincore/csc.dll"))
    references = max(layout.SDK.glob("packs/Microsoft.NETCore.App.Ref/10.*/ref/net10.0"))
    return [
        layout.SDK / "dotnet",
        compiler,
        *("-nologo", "-optimize", "-deterministic", "-target:library", f"-out:{folder / 'Generated.dll'}"),
        *(f"-reference:{references}/System.{name}.dll" for name in ("Runtime", "Collections", "Linq")),
        source,
    ]

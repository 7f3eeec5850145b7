// What the rewritten methods say of themselves, and what the injected code calls.
using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Subjects;

public static class Tally
{
    public static readonly Dictionary<string, int> Calls = [];
    public static readonly List<string> Frames = [];

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Hit([CallerMemberName] string method = "")
    {
        lock (Calls) Calls[method] = Calls.GetValueOrDefault(method) + 1;
    }

    // The caller's frame is its inliner's, if it was inlined.
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void NoteFrame() => Frames.Add(new StackFrame(1).GetMethod()!.Name);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static List<int> AddLine(List<int> lines, [CallerLineNumber] int line = 0)
    {
        lines.Insert(0, line);
        return lines;
    }

    public static class Injected
    {
        public static readonly SortedSet<string> Calls = [];
        public static string Field = "a field";

        public static void Call(string text, string field, object boxed, object array) =>
            Calls.Add($"{text}, {field}, {boxed}, {array}");
    }
}

// The methods that the profiler "rewriting" edits: one for each shape of IL. Each counts its own calls.
using System.Runtime.CompilerServices;

namespace Subjects;

static class RewrittenMethods
{
    const MethodImplOptions OptimisedAtOnce = MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining;

    static readonly int[] numbers = [10, 20, 30];

    public static int Fibonacci(int n)
    {
        Tally.Hit();
        return n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2);
    }

    public static int Descend(int depth)
    {
        Tally.Hit();
        return depth == 0 ? throw new FormatException("the bottom") : Descend(depth - 1) + 1;
    }

    public static string Handlers(int depth)
    {
        Tally.Hit();
        string path = "";
        try
        {
            try
            {
                Descend(depth);
            }
            catch (FormatException) when ((path += "filter ").Length > 0 && depth > 1)
            {
                path += "rethrow ";
                throw;
            }
            finally
            {
                path += "finally ";
            }
        }
        catch (FormatException error)
        {
            return path + error.Message;
        }
        return path;
    }

    public static string Switch(int n)
    {
        Tally.Hit();
        switch (n)
        {
            case 0: return "none";
            case 1: return "one";
            case 2: goto case 1;
            case 3: return n.ToString();
            default: return "many";
        }
    }

    // The loop goes back to offset 0, and is long enough to be compiled again on the way. Its caller counts it.
    public static long LoopFromStart(int n, long sum)
    {
        do sum += n; while (--n > 0);
        return sum;
    }

    public static ref readonly int Reference(int index)
    {
        Tally.Hit();
        return ref numbers[index];
    }

    public static Span<int> Slice(int start)
    {
        Tally.Hit();
        return numbers.AsSpan(start);
    }

    public static (T, decimal) Generic<T>(T item)
    {
        Tally.Hit();
        return (item, 1.5m);
    }

    public static int StackMemory(int size)
    {
        Tally.Hit();
        Span<byte> bytes = stackalloc byte[size];
        int sum = bytes.IndexOfAnyExcept((byte)0);
        bytes.Fill(0xff);
        return sum;
    }

    [MethodImpl(MethodImplOptions.Synchronized)]
    public static bool Synchronized()
    {
        Tally.Hit();
        return Monitor.IsEntered(typeof(RewrittenMethods));
    }

    public static IEnumerable<int> Iterator()
    {
        Tally.Hit("MoveNext");
        yield return 1;
        Tally.Hit("MoveNext");
    }

    public static async Task<int> Async(Task gate)
    {
        Tally.Hit("MoveNext");
        await gate;
        Tally.Hit("MoveNext");
        return 7;
    }

    public sealed class Box<T>
    {
        public Box(T item)
        {
            Tally.Hit();
            Item = item;
        }

        public T Item { get; init; }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static int Leaf(int n)
    {
        Tally.Hit();
        Tally.NoteFrame();
        return n + 1;
    }

    [MethodImpl(OptimisedAtOnce)]
    public static int ChosenInliner(int n)
    {
        Tally.Hit();
        return Leaf(n) * 2;
    }

    // Each adds the line that its frame is at when the exception is thrown.
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int OuterLine(List<int> lines)
    {
        Tally.Hit();
        if (lines.Count > 9) return 1;
        int result = OptimisedLine(Tally.AddLine(lines));
        lines.Clear();
        return result;
    }

    [MethodImpl(OptimisedAtOnce)]
    static int OptimisedLine(List<int> lines)
    {
        Tally.Hit();
        if (lines.Count > 9) return 2;
        InnerLine(Tally.AddLine(lines));
        lines.Clear();
        return lines.Count;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void InnerLine(List<int> lines)
    {
        Tally.Hit();
        if (lines.Count > 9) return;
        if (lines.Count > 0) throw new FormatException($"{Tally.AddLine(lines)}");
        lines.Clear();
    }

    // The profiler's edit of each is wrong in the way that the name says.
    public static int BadThrow() => 1;
    public static int BadStack() => 2;
    public static int BadLocal() => 3;
    public static int BadArgument() => 4;
    public static int BadToken() => 5;
}

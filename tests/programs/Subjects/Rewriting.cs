// For each of STEPS: lets the profiler take that step, then runs RewrittenMethods and says what happened.
using System.Diagnostics;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using static Subjects.RewrittenMethods;

namespace Subjects;

static class Rewriting
{
    static void Run()
    {
        foreach (string step in Environment.GetEnvironmentVariable("STEPS")!.Split(' '))
        {
            if (step == "unload") UnloadCopy();
            if (step != "unprofiled") Truth.Checkpoint(step);
            Exercise(step);
            if (step == "unprofiled") Truth.AwaitAttach();
            else Truth.Checkpoint("report");
        }
    }

    static void Exercise(string step)
    {
        Tally.Calls.Clear();
        Tally.Frames.Clear();
        Tally.Injected.Calls.Clear();
        Tally.Hit(nameof(LoopFromStart));
        var gate = new TaskCompletionSource();
        Task<int> resumed = Async(gate.Task);
        gate.SetResult();
        object[] results =
        [
            Fibonacci(9), Handlers(1), Handlers(3), string.Concat(Enumerable.Range(0, 5).Select(Switch)),
            LoopFromStart(100_000, 0), Reference(1), Slice(1)[1], OnThreads(), StackMemory(300), StackMemory(300),
            Synchronized(), Iterator().Sum(), resumed.Result, new Box<string>("a") { Item = "b" }.Item, new Box<int>(2).Item,
            Inliner(1), ChosenInliner(2), Precompiled(), BadThrow() + BadStack() + BadLocal() + BadArgument() + BadToken(),
        ];
        var (lines, trace) = Lines();
        Truth.Note("step", new { step, results, lines, trace, calls = Tally.Calls, frames = Tally.Frames, injected = Tally.Injected.Calls });
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining)]
    static int Inliner(int n) => Leaf(n) * Math.Max(n, 3);

    // The framework's precompiled Complex.Add has inlined the operator.
    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    static string Precompiled()
    {
        Tally.Hit("op_Addition");
        return $"{Complex.Add(new Complex(1, 2), new Complex(3, 4))} {BigInteger.Pow(7, 40)}";
    }

    // They race to compile instantiations of one method.
    static string OnThreads()
    {
        Func<object>[] calls = [() => Generic(1), () => Generic("two"), () => Generic(3.0), () => Generic((4, 'x'))];
        var results = new object[calls.Length];
        using var barrier = new Barrier(calls.Length);
        List<Thread> threads = [.. calls.Select((call, index) => new Thread(() =>
        {
            barrier.SignalAndWait();
            results[index] = call();
        }))];
        threads.ForEach(thread => thread.Start());
        threads.ForEach(thread => thread.Join());
        return string.Concat(results);
    }

    static (List<int>, int[]) Lines()
    {
        List<int> lines = [];
        try
        {
            OuterLine(lines);
            throw new UnreachableException();
        }
        catch (FormatException error)
        {
            return (lines, [.. new StackTrace(error, true).GetFrames().Take(3).Select(frame => frame.GetFileLineNumber())]);
        }
    }

    static void UnloadCopy()
    {
        WeakReference context = RunCopy();
        while (context.IsAlive)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference RunCopy()
    {
        var context = new AssemblyLoadContext("copy", isCollectible: true);
        Assembly copy = context.LoadFromAssemblyPath(typeof(Rewriting).Assembly.Location);
        MethodInfo method = copy.GetType(typeof(RewrittenMethods).FullName!)!.GetMethod(nameof(Synchronized))!;
        method.CreateDelegate<Func<bool>>()();
        context.Unload();
        return new WeakReference(context, trackResurrection: true);
    }
}

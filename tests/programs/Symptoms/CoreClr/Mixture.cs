// A little of everything that can be recorded, for the tests of the exports and the page.
using System.Runtime.CompilerServices;

namespace Symptoms;

static class Mixture
{
    const MethodImplOptions Optimised = MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining;

    static readonly List<byte[]> kept = new(1000);
    static readonly Dictionary<string, int> lines = [];
    static long sink;

    public static object Run()
    {
        Thread[] waiters = [.. Enumerable.Range(0, 3).Select(i => new Thread(Queue) { Name = $"<b>waiter {i}" })];
        lock (kept)
        {
            foreach (Thread waiter in waiters) waiter.Start();
            Thread.Sleep(500);
            Recurse(3);
            Keep(count: 40, bytes: 500_000);
            // Apart from the collections that the allocations set off.
            Thread.Sleep(150);
            GC.Collect();
            Thread.Sleep(150);
            Keep(count: 40, bytes: 500_000);
            for (int i = 0; i < 50; i++) Swallow();
            Thread.Sleep(200);
        }
        foreach (Thread waiter in waiters) waiter.Join();
        return new { lines, thrown = 50, kept = kept.Sum(block => (long)block.Length) };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Queue()
    {
        lock (kept) sink++;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Recurse(int depth)
    {
        if (depth > 0) Recurse(Here("recurse", depth - 1));
        else Compute(Here("compute", 60_000_000));
    }

    [MethodImpl(Optimised)]
    static void Compute(int steps) => sink += Stir(steps);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static long Stir(int steps)
    {
        long value = sink;
        for (int i = 0; i < steps; i++) value = value * 6364136223846793005 + i;
        return value;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Keep(int count, int bytes)
    {
        for (int i = 0; i < count; i++) kept.Add(new byte[Here("keep", bytes)]);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Swallow()
    {
        try
        {
            throw new TimeoutException(Here("throw", "late"));
        }
        catch (TimeoutException)
        {
            sink++;
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static T Here<T>(string name, T value, [CallerLineNumber] int line = 0)
    {
        lines[name] = line;
        return value;
    }
}

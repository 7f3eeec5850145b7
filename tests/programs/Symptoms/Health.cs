// A program with faults for the findings to name, and one that only looks as if it had them.
using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Symptoms;

static class Ailing
{
    static readonly object gate = new();
    static readonly List<byte[]> kept = [];
    static readonly Dictionary<string, int> lines = [];

    public static void Prepare() => ThreadPool.SetMinThreads(8, 8);

    public static object Run()
    {
        var clock = Stopwatch.StartNew();
        void Repeat(Action act)
        {
            while (clock.Elapsed.TotalSeconds < 3) act();
        }
        // Mono's pool is slow to grow, so only the fault that needs it runs there.
        Task Apart(Action act) => Task.Factory.StartNew(() => Repeat(act), TaskCreationOptions.LongRunning);
        Task.WaitAll(Task.Run(() => Repeat(Block)), Apart(Queue), Apart(Queue), Apart(Queue), Apart(Swallow), Apart(Leak));
        GC.Collect();
        return lines;
    }

    static void Note(int below, [CallerMemberName] string method = "", [CallerLineNumber] int line = 0)
    {
        lock (lines) lines[method] = line + below;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Queue()
    {
        Note(below: 1);
        lock (gate) Thread.Sleep(10);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Block()
    {
        Note(below: 1);
        Task.Delay(20).Wait();
        GC.KeepAlive(gate);  // or the wait would be a tail call
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Swallow()
    {
        for (int i = 0; i < 20; i++)
        {
            try
            {
                Note(below: 1);
                int.Parse("none");
            }
            catch (FormatException)
            {
            }
        }
        Thread.Sleep(10);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Leak()
    {
        Note(below: 1);
        kept.Add(new byte[80_000]);
        Thread.Sleep(10);
    }
}

// Its main thread blocks on its async work, a pool thread waits for a parallel loop, a cache fills once, a first try
// fails, and a lock is shared but short.
static class Healthy
{
    static readonly List<byte[]> cache = [];

    public static object Run() => Work().GetAwaiter().GetResult();

    static async Task<object> Work()
    {
        for (int i = 0; i < 400; i++) cache.Add(new byte[50_000]);
        try
        {
            File.ReadAllText("no such file");
        }
        catch (IOException)
        {
        }
        int rounds = 0;
        for (var clock = Stopwatch.StartNew(); clock.Elapsed.TotalSeconds < 3; rounds++)
        {
            await Task.Delay(10);
            Parallel.For(0, 2, Visit);
        }
        GC.Collect();
        return rounds;
    }

    static void Visit(int part)
    {
        lock (cache) cache[part] = new byte[50_000];
        Thread.Sleep(5 + (part * 40));
    }
}

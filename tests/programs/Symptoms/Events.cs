// Allocates, keeps, throws and waits at known sites, and counts all of it. Each part can be run alone: only=NAME.
using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Symptoms;

static class Events
{
    public static void Prepare()
    {
        // So that what the runtime does at its first use is not among what is counted.
        new Counts().Now();
    }

    public static object Run()
    {
        string? only = Program.Options.Text("only");
        T? Part<T>(string name, Func<T> run) => only is null || only == name ? run() : default;
        return new
        {
            before = new Counts().Now(),
            thrown = Part("thrown", Throwing.Run),
            waited_ns = Part("waited", Contending.Run),
            allocated = Part("allocated", Allocating.Run),
            kept = Part("kept", Keeping.Run),
            after = Counts.AfterCollecting(),
        };
    }
}

sealed class Crumb
{
    public long First, Second;
    public Crumb? Next;
}

sealed class Box<T>(T content)
{
    public T Content => content;
}

static class Allocating
{
    // At one sample in 100 KB, 10% is five standard deviations.
    public static readonly int MegabytesASite = Program.Options.Integer("site_mb", 250);
    static readonly long BytesASite = (long)MegabytesASite << 20;

    static object? latest;

    public static Dictionary<string, long> Run()
    {
        var bytes = new Dictionary<string, long>();
        Measure(bytes, nameof(Boxes), () => Boxes((int)(BytesASite / 24)));
        // In turns, each far smaller than the gap between two samples, or a little larger.
        InTurns(bytes, (nameof(Crumbs), () => Crumbs(100)), (nameof(Kilobytes), () => Kilobytes(4)));
        InTurns(bytes, (nameof(MoreCrumbs), () => MoreCrumbs(1000)), (nameof(Blocks), Blocks), (nameof(Slabs), Slabs));
        return bytes;
    }

    // Small objects, and large ones on either side of the step between two samples of .NET 8 and 9.
    public static Dictionary<string, long> AroundTheStep()
    {
        var bytes = new Dictionary<string, long>();
        InTurns(bytes, (nameof(Blocks), Blocks), (nameof(Sheets), Sheets), (nameof(Slabs), Slabs));
        return bytes;
    }

    // Asking the runtime at each turn would cost more than the turn. With shuffled=1 the turns have no fixed order.
    static void InTurns(Dictionary<string, long> bytes, params (string Name, Action Allocate)[] sites)
    {
        foreach (var (name, allocate) in sites)
        {
            Measure(bytes, name, allocate);
        }
        long turns = BytesASite / sites.Min(site => bytes[site.Name]);
        Random? shuffle = Program.Options.Integer("shuffled", 0) != 0 ? new(1) : null;
        var calls = sites.Select(_ => 1L).ToArray();
        for (long turn = 0; turn < turns * sites.Length; turn++)
        {
            int next = shuffle?.Next(sites.Length) ?? (int)(turn % sites.Length);
            sites[next].Allocate();
            calls[next]++;
        }
        for (int each = 0; each < sites.Length; each++) bytes[sites[each].Name] *= calls[each];
    }

    static void Measure(Dictionary<string, long> bytes, string name, Action allocate)
    {
        RuntimeHelpers.PrepareDelegate(allocate);
        long before = GC.GetAllocatedBytesForCurrentThread();
        allocate();
        bytes[name] = GC.GetAllocatedBytesForCurrentThread() - before;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Boxes(int count)
    {
        for (int i = 0; i < count; i++) latest = new Box<int>(i);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Crumbs(int count)
    {
        for (int i = 0; i < count; i++) latest = new Crumb { First = i, Second = i };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void MoreCrumbs(int count)
    {
        for (int i = 0; i < count; i++) latest = new Crumb { First = i, Second = i };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Kilobytes(int count)
    {
        for (int i = 0; i < count; i++) latest = new byte[1000];
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Blocks() => latest = new byte[40_000];

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Sheets() => latest = new byte[90_000];

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Slabs() => latest = new byte[120_000];
}

static class AroundTheStep
{
    public static object Run() => Allocating.AroundTheStep();
}

static class Keeping
{
    static readonly List<object> kept = new(300_000);

    public static Dictionary<string, long> Run()
    {
        long small = Kept(() => KeepSmall(Allocating.MegabytesASite * 1000));
        long large = Kept(() => KeepLarge(150));
        KeepForAWhile();
        return new() { [nameof(KeepSmall)] = small, [nameof(KeepLarge)] = large };
    }

    static long Kept(Action keep)
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        keep();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void KeepSmall(int count)
    {
        for (int i = 0; i < count; i++) kept.Add(new byte[1000]);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void KeepLarge(int count)
    {
        for (int i = 0; i < count; i++) kept.Add(new byte[1 << 20]);
    }

    // They outlive one collection, for long enough to be seen alive.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void KeepForAWhile()
    {
        int before = kept.Count;
        for (int i = 0; i < 10_000; i++) kept.Add(new byte[4000]);
        GC.Collect();
        Thread.Sleep(300);
        kept.RemoveRange(before, kept.Count - before);
    }
}

// Since the process began. They are read as they are printed, which is after most of what the printing compiles.
sealed class Counts
{
    public int count => GC.CollectionCount(0);
    public int full => GC.CollectionCount(GC.MaxGeneration);
#if MONO
    public object Now() => new { count, full };
#else
    public long pause_ns => (long)GC.GetTotalPauseDuration().TotalNanoseconds;
    public long jit_ns => (long)System.Runtime.JitInfo.GetCompilationTime().TotalNanoseconds;
    public long compiled => System.Runtime.JitInfo.GetCompiledMethodCount();

    public object Now() => new { count, full, pause_ns, jit_ns, compiled };
#endif

    public static Counts AfterCollecting()
    {
        GC.Collect();
        return new();
    }
}

sealed class SpilledException : Exception;

static class Throwing
{
    // As fast as it can, and under 10,000 in all. The first two have one type and one depth of stack.
    public static Dictionary<string, int> Run()
    {
        int turns = Program.Options.Integer("throws", 3000);
        for (int turn = 0; turn < turns; turn++)
        {
            Swallow(Spill);
            Swallow(SpillAgain);
            Swallow(SpillAgain);
            if (turn % 10 == 0) Swallow(Dereference);
        }
        return new() { [nameof(Spill)] = turns, [nameof(SpillAgain)] = 2 * turns, [nameof(Dereference)] = turns / 10 };
    }

    public static void Swallow(Action action)
    {
        try
        {
            action();
        }
        catch (Exception)
        {
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Spill() => throw new SpilledException();

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void SpillAgain() => throw new SpilledException();

    static readonly Crumb crumb = new() { Next = null };

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Dereference() => crumb.Next!.First++;
}

static class Contending
{
    public static Dictionary<string, long> Run()
    {
        object monitor = new();
        var waits = new List<(string Name, Func<Action, long> Hold)> { (nameof(HoldMonitor), work => HoldMonitor(monitor, work)) };
        // The program is built for .NET 8, which lacks the type.
        if (Type.GetType("System.Threading.Lock") is { } type && Environment.Version.Major >= 9)
        {
            object gate = Activator.CreateInstance(type)!;
            Action Bound(string name) => (Action)type.GetMethod(name, Type.EmptyTypes)!.CreateDelegate(typeof(Action), gate);
            var (enter, exit) = (Bound("Enter"), Bound("Exit"));
            waits.Add((nameof(HoldLock), work => HoldLock(enter, exit, work)));
        }
        // The stopwatch also counts the spinning and queueing around each wait, which a busy machine stretches.
        int holds = Program.Options.Integer("holds", 3), holdMs = Program.Options.Integer("hold_ms", 80);
        var waited = new long[waits.Count * 3];
        var threads = Enumerable.Range(0, waited.Length).Select(each => new Thread(() =>
        {
            for (int turn = 0; turn < holds; turn++)
            {
                waited[each] += waits[each / 3].Hold(() => Thread.Sleep(holdMs));
                Thread.Sleep(1);
            }
        })).ToList();
        threads.ForEach(thread => thread.Start());
        threads.ForEach(thread => thread.Join());
        return Enumerable.Range(0, waits.Count).ToDictionary(each => waits[each].Name, each => waited.Skip(3 * each).Take(3).Sum());
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long HoldMonitor(object monitor, Action work)
    {
        long start = Stopwatch.GetTimestamp();
        lock (monitor) return NanosecondsSince(start, work);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long HoldLock(Action enter, Action exit, Action work)
    {
        long start = Stopwatch.GetTimestamp();
        enter();
        long waited = NanosecondsSince(start, work);
        exit();
        return waited;
    }

    static long NanosecondsSince(long start, Action afterwards)
    {
        long waited = (long)((Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency);
        afterwards();
        return waited;
    }
}

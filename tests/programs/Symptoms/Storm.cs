// Throws and allocates as fast as it can, on deep stacks and several threads, while a little of what it allocates stays.
using System.Runtime.CompilerServices;

namespace Symptoms;

static class Storm
{
    static readonly List<byte[]> kept = [];
    static object? latest;
    static volatile bool isOver;

    public static object Run()
    {
        long thrown = 0, allocated = 0;
        Thread[] threads =
        [
            new(() => Descend(50, () => Interlocked.Add(ref thrown, Throw()))),
            new(() => Descend(60, () => Interlocked.Add(ref thrown, Throw()))),
            new(() => Descend(200, () => allocated = Allocate())),
        ];
        Array.ForEach(threads, thread => thread.Start());
        if (Program.Options.Number("seconds") is double seconds) Thread.Sleep(TimeSpan.FromSeconds(seconds));
        else Console.In.ReadToEnd();
        isOver = true;
        Array.ForEach(threads, thread => thread.Join());
        return new { thrown, allocated };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Descend(int depth, Action work)
    {
        if (depth != 0) return Descend(depth - 1, work) + 1;
        work();
        return 0;
    }

    static long Throw()
    {
        long count = 0;
        for (; count < 15_000 || !isOver; count += 2)
        {
            Throwing.Swallow(Throwing.Spill);
            Throwing.Swallow(Throwing.SpillAgain);
        }
        return count;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Allocate()
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (long count = 0; count < 20_000 || !isOver; count++)
        {
            latest = new byte[8000];
            if (count % 1000 == 0) kept.Add((byte[])latest);
        }
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }
}

// Long waits for a lock begin late in a second that has had more short ones than get stacks of their own.
static class WaitingInAStorm
{
    static readonly object gate = new();

    public static object Run()
    {
        Monitor.Enter(gate);
        long begin = (Scenarios.Clocks.MonotonicNs() / 1_000_000_000 + 1) * 1_000_000_000 + 800_000_000, waited_ns = 0;
        var ended = new CountdownEvent(60);
        void Wait(int milliseconds)
        {
            if (milliseconds > 1) Thread.Sleep((int)Math.Max((begin - Scenarios.Clocks.MonotonicNs()) / 1_000_000, 0));
            long start;
            do
            {
                start = Scenarios.Clocks.MonotonicNs();
                Monitor.TryEnter(gate, milliseconds);
            } while (milliseconds == 1 && start < begin);
            if (milliseconds > 1) Interlocked.Add(ref waited_ns, Scenarios.Clocks.MonotonicNs() - start);
            ended.Signal();
            Thread.Sleep(Timeout.Infinite);
        }
        for (int each = 0; each < ended.InitialCount; each++)
            new Thread(time => Wait((int)time!)) { IsBackground = true, Name = each < 10 ? "long" : "short" }.Start(each < 10 ? 900 : 1);
        ended.Wait();
        return new { waited_ns };
    }
}

// Two threads wait for each other's lock from the start of Run, and still do when it returns.
static class Deadlock
{
    public static object Run()
    {
        object first = new(), second = new();
        var bothHold = new Barrier(3);
        new Thread(() => Cross(first, second, bothHold)) { IsBackground = true }.Start();
        new Thread(() => Cross(second, first, bothHold)) { IsBackground = true }.Start();
        bothHold.SignalAndWait();
        long start = Scenarios.Clocks.MonotonicNs();
        Thread.Sleep(500);
        return new { waited_ns = 2 * (Scenarios.Clocks.MonotonicNs() - start) };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Cross(object own, object others, Barrier bothHold)
    {
        lock (own)
        {
            bothHold.SignalAndWait();
            lock (others) GC.KeepAlive(others);
        }
    }
}

// Drops objects that have grown old, and makes no collection after that.
static class OldGarbage
{
    static List<byte[]>? held;

    public static object Run()
    {
        Hold();
        GC.Collect();
        GC.Collect();
        held = null;
        return GC.CollectionCount(2);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Hold()
    {
        held = [];
        for (int i = 0; i < 40; i++) held.Add(new byte[1 << 20]);
    }
}

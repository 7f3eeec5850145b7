// Works, throws, keeps and waits evenly for a while, on ever new threads and in ever new code, and counts all of it.
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using Scenarios;

namespace Symptoms;

static class Seasons
{
    const int KeptArrays = 12;
    const int ThrowsInARound = 7;

    static readonly List<byte[]> kept = [];
    static readonly object gate = new();

    public static object Run()
    {
        int rounds = Program.Options.Integer("rounds", 50);
        long cpuNs = 0, awaitedNs = 0, waitedNs = 0, thrown = 0;
        Keep();
        GC.Collect();
        var waiter = new Thread(() => waitedNs = WaitThroughout()) { Name = "waiter" };
        lock (gate)
        {
            waiter.Start();
            for (int round = 0; round < rounds; round++)
            {
                cpuNs += Clocks.CpuNsOf(Work);
                for (int each = 0; each < ThrowsInARound; each++, thrown++) Throwing.Swallow(Throwing.Spill);
                var visitor = new Thread(NewCode(round)) { Name = $"visitor-{round}" };
                visitor.Start();
                visitor.Join();
                thrown++;
                awaitedNs += Outer().Result;
            }
        }
        waiter.Join();
        return new { cpu_ns = cpuNs, awaited_ns = awaitedNs, waited_ns = waitedNs, thrown, rounds, kept = KeptArrays << 20 };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Keep()
    {
        for (int i = 0; i < KeptArrays; i++) kept.Add(new byte[1 << 20]);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Work() => GC.KeepAlive(Burn.Milliseconds(Program.Options.Integer("work_ms", 13)) == 0 ? gate : null);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long WaitThroughout()
    {
        long start = Clocks.MonotonicNs();
        lock (gate) return Clocks.MonotonicNs() - start;
    }

    // A method with a name of its own, which throws once.
    static ThreadStart NewCode(int round)
    {
        var method = new DynamicMethod($"Visit{round}", null, null, typeof(Seasons));
        ILGenerator il = method.GetILGenerator();
        il.Emit(OpCodes.Newobj, typeof(SpilledException).GetConstructor(Type.EmptyTypes)!);
        il.Emit(OpCodes.Throw);
        var visit = (Action)method.CreateDelegate(typeof(Action));
        return () => Throwing.Swallow(visit);
    }

    static async Task<long> Outer() => await Inner();

    static async Task<long> Inner()
    {
        await Task.Delay(2);
        return Clocks.CpuNsOf(() => Burn.Milliseconds(Program.Options.Integer("work_ms", 13) / 3));
    }
}

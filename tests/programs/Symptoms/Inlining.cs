// Spends its time in methods that the JIT inlines, in each of the shapes that such methods have.
using System.Runtime.CompilerServices;
using Scenarios;

namespace Symptoms;

static class Inlining
{
    const MethodImplOptions Inline = MethodImplOptions.AggressiveInlining;
    // Optimised from the first call, and never inlined. .NET Framework has no name for the first flag.
    const MethodImplOptions Driver = (MethodImplOptions)512 | MethodImplOptions.NoInlining;
    const int Rounds = 50_000;

    static long sink;

    public static object Run()
    {
        var cpuNs = new Dictionary<string, long>();
        Func<long, long>[] drivers =
            [DriveLoop, DriveStatements, DriveExpression, DriveNested, DriveGeneric, DriveWrapper, DriveOwnWork, DriveHalves];
        foreach (Func<long, long> driver in drivers)
        {
            long start = Clocks.ThreadCpuNs(), end = start + Program.Options.Integer("ms", 100) * Clocks.Millisecond;
            while (Clocks.ThreadCpuNs() < end)
            {
                sink = driver(sink | 1);
            }
            cpuNs[driver.Method.Name] = Clocks.ThreadCpuNs() - start;
        }
        return cpuNs;
    }

    [MethodImpl(Driver)]
    static long DriveLoop(long x)
    {
        for (int i = 0; i < Rounds / 100; i++)
        {
            x = Loop(x, 100 + (i & 1));
        }
        return x;
    }

    [MethodImpl(Inline)]
    static long Loop(long x, int count)
    {
        for (int i = 0; i < count; i++)
        {
            x = (x * 6364136223846793005 + 1) ^ (x >> 29);
        }
        return x;
    }

    [MethodImpl(Driver)]
    static long DriveStatements(long x)
    {
        for (int i = 0; i < Rounds; i++)
        {
            x = Statements(x + i);
        }
        return x;
    }

    [MethodImpl(Inline)]
    static long Statements(long x)
    {
        x ^= x >> 33;
        x *= 6364136223846793005;
        x ^= x >> 29;
        x *= 1442695040888963407;
        return x ^ (x >> 32);
    }

    [MethodImpl(Driver)]
    static long DriveExpression(long x)
    {
        for (int i = 0; i < Rounds; i++)
        {
            x += Expression(x);
        }
        return x;
    }

    [MethodImpl(Inline)]
    static long Expression(long x) => (((x * 6364136223846793005 + 1) ^ (x >> 29)) * 1442695040888963407 + 7) ^ (x >> 31);

    [MethodImpl(Driver)]
    static long DriveNested(long x)
    {
        for (int i = 0; i < Rounds; i++)
        {
            x = Outer(x);
        }
        return x;
    }

    [MethodImpl(Inline)]
    static long Outer(long x) => Middle(x) + 1;

    [MethodImpl(Inline)]
    static long Middle(long x) => Expression(x) | 2;

    [MethodImpl(Driver)]
    static long DriveGeneric(long x)
    {
        for (int i = 0; i < Rounds / 100; i++)
        {
            x = Mixer<string>.Mix(x, 100 + (i & 1), i);
        }
        return x;
    }

    static class Mixer<T>
    {
        [MethodImpl(Inline)]
        public static long Mix<TTag>(long x, int count, TTag tag) => Loop(x, count);
    }

    [MethodImpl(Driver)]
    static long DriveWrapper(long x) => x + Wrapper(Rounds);

    [MethodImpl(Inline)]
    static long Wrapper(int count) => Burn.Steps(count);

    // The time is the caller's own, though its statement has an inlined call.
    [MethodImpl(Driver)]
    static long DriveOwnWork(long x)
    {
        for (int i = 0; i < Rounds; i++)
        {
            x = (((x * 6364136223846793005 + Trivial(i)) ^ (x >> 29)) * 1442695040888963407 + 7) ^ (x >> 31);
        }
        return x;
    }

    [MethodImpl(Inline)]
    static long Trivial(int i) => i + 1;

    // The same steps, half of them its own.
    [MethodImpl(Driver)]
    static long DriveHalves(long x)
    {
        for (int i = 0; i < Rounds / 1000; i++)
        {
            int count = 1000 + (i & 1);
            x = Loop(x, count);
            for (int step = 0; step < count; step++)
            {
                x = (x * 6364136223846793005 + 1) ^ (x >> 29);
            }
        }
        return x;
    }
}

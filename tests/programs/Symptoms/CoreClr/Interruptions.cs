// One thread reads the clock again and again on a deep stack, beside idle ones. A jump is time that an interrupt or a
// signal's handler took from it. It runs until its input ends.
using System.Diagnostics;
using System.Runtime.CompilerServices;
using Scenarios;

namespace Symptoms;

static class Interruptions
{
    const long SliceNs = 10 * Clocks.Millisecond;
    const long ShortestJumpNs = 500;
    // A longer one is another thread's turn on the processor.
    const long LongestJumpNs = 200_000;

    static volatile bool going = true;

    public static void Prepare()
    {
        for (int i = 0; i < 200; i++) new Thread(() => Thread.Sleep(Timeout.Infinite)) { IsBackground = true }.Start();
    }

    public static object Run()
    {
        new Thread(() => going = Console.In.ReadToEnd() is null).Start();
        long start = Stopwatch.GetTimestamp();
        var taken = new List<long>(100_000);
        Descend(60, start, taken);
        return new { start_monotonic_ns = start, slice_ns = SliceNs, taken_ns = taken };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Descend(int depth, long start, List<long> taken) =>
        depth == 0 ? Watch(start, taken) : Descend(depth - 1, start, taken) + 1;

    // On Linux a timestamp is the monotonic clock in nanoseconds.
    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.AggressiveOptimization)]
    static int Watch(long start, List<long> taken)
    {
        for (long last = start, sum = 0; going;)
        {
            long now = Stopwatch.GetTimestamp();
            if (now - last is > ShortestJumpNs and < LongestJumpNs) sum += now - last;
            for (last = now; now - start >= (taken.Count + 1) * SliceNs; sum = 0) taken.Add(sum);
        }
        return 0;
    }
}

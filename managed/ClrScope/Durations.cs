// The durations of a section's runs, in a few kilobytes.
using System;

namespace ClrScope;

sealed class Durations(string name)
{
    // Each doubling of the time has this many buckets.
    const int Steps = 32;

    readonly object gate = new();
    long[] counts = [0];
    long count, mostTicks;

    public string Name => name;

    // The p99 of the earlier runs, if this one was slower.
    public TimeSpan? Add(TimeSpan duration)
    {
        lock (gate)
        {
            TimeSpan? exceeded = count > 0 && P99() is var p99 && duration > p99 ? p99 : null;
            int bucket = BucketOf(duration.Ticks);
            if (bucket >= counts.Length) Array.Resize(ref counts, bucket + Steps);
            counts[bucket]++;
            count++;
            mostTicks = Math.Max(mostTicks, duration.Ticks);
            return exceeded;
        }
    }

    public SectionStats Summarize()
    {
        lock (gate) return new(name, count, P99(), TimeSpan.FromTicks(mostTicks));
    }

    TimeSpan P99()
    {
        int bucket = BucketOf(mostTicks);
        for (long slower = counts[bucket]; slower <= count / 100 && bucket > 0;) slower += counts[--bucket];
        return TimeSpan.FromTicks(Math.Min(LastIn(bucket), mostTicks));
    }

    static int BucketOf(long ticks)
    {
        int shift = 0;
        while (ticks >> shift >= 2 * Steps) shift++;
        return shift * Steps + (int)(ticks >> shift);
    }

    static long LastIn(int bucket)
    {
        int shift = Math.Max(bucket / Steps - 1, 0);
        return ((bucket - shift * Steps + 1L) << shift) - 1;
    }
}

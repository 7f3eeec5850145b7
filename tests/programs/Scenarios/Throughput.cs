// Busy threads with deep stacks beside idle ones. It counts the work done in each slice of time, to measure slowdown.
using System.Runtime.CompilerServices;
using System.Text.Json.Nodes;

namespace Scenarios;

static class Throughput
{
    public static JsonObject Run(Session session)
    {
        int depth = session.Options.Integer("depth", 60);
        long sliceNs = session.Options.Integer("slice_ms", 100) * Clocks.Millisecond;
        var counts = new List<long>[session.Options.Integer("busy", 2)];
        Worker.StartSleepers(session.Options.Integer("idle", 200));
        session.Begin();

        long start = Clocks.MonotonicNs();
        Thread[] workers = [.. Enumerable.Range(0, counts.Length).Select(
            i => Worker.Start($"busy-{i}", () => counts[i] = CountWork(session, depth, start, sliceNs)))];
        Array.ForEach(workers, worker => worker.Join());

        var slices = new JsonArray();
        for (int slice = 0; slice < counts.Min(list => list.Count); slice++)
        {
            slices.Add((JsonNode)counts.Sum(list => list[slice]));
        }
        return new() { ["start_monotonic_ns"] = start, ["slice_ns"] = sliceNs, ["slices"] = slices };
    }

    // Leaves out the last slice, which is not whole.
    static List<long> CountWork(Session session, int depth, long start, long sliceNs)
    {
        var slices = new List<long>();
        long done = 0;
        while (session.Going)
        {
            Descend(depth);
            done++;
            while (slices.Count < (Clocks.MonotonicNs() - start) / sliceNs)
            {
                slices.Add(done);
                done = 0;
            }
        }
        return slices;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Descend(int depth) => (depth > 1 ? Descend(depth - 1) : Burn.Steps(20_000)) ^ depth;
}

// A leak: visits are added, and never taken out.
using System.Collections.Concurrent;

namespace SlowService;

sealed record Visit(string Path, DateTime Time, byte[] Snapshot);

static class VisitLog
{
    // 2 GB, so that a forgotten demo does not fill the machine.
    const int MostVisits = 32_000;

    static readonly ConcurrentQueue<Visit> visits = new();

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Remember(string path)
    {
        for (int part = 0; part < 2 && visits.Count < MostVisits; part++)
        {
            visits.Enqueue(new Visit(path, DateTime.UtcNow, new byte[64_000]));
        }
        return visits.Count;
    }
}

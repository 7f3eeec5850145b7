// The sections of one recording. A trace slows a program, so the runs of another are nothing to compare with.
using System;
using System.Collections.Concurrent;
using System.Linq;
using System.Threading;

namespace ClrScope;

sealed class NamedSections(ulong recording)
{
    const int MostNames = 1000;

    static NamedSections latest = new(0);

    readonly ConcurrentDictionary<string, Durations> byName = new();
    readonly ulong recording = recording;
    int names;

    // Null while nothing records, and past the limit.
    public static Durations? Find(string name)
    {
        ulong now = Agent.Recording;
        if (now == 0) return null;
        if (latest is var seen && seen.recording < now) Interlocked.CompareExchange(ref latest, new(now), seen);
        NamedSections sections = latest;
        if (sections.byName.TryGetValue(name, out Durations? known)) return known;
        if (sections.names >= MostNames) return null;
        if (sections.byName.TryAdd(name, new(name))) Interlocked.Increment(ref sections.names);
        return sections.byName[name];
    }

    public static SectionStats[] Summarize() =>
        [.. latest.byName.Values.Select(all => all.Summarize()).OrderBy(section => section.Name, StringComparer.Ordinal)];
}

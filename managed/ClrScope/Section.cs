// Named sections: one run of one, and what is kept of all its runs.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Threading;

namespace ClrScope;

/// <summary>One run of a named section. Disposing ends it.</summary>
public sealed class Section : IDisposable
{
    internal static readonly Section Idle = new();

    readonly Action<SlowRun>? sink;
    readonly Mark? mark;
    readonly ulong callsOfPath;
    readonly long started;
    Durations? durations;

    Section()
    {
    }

    internal Section(Durations durations, Action<SlowRun>? sink)
    {
        this.durations = durations;
        this.sink = sink;
        if (sink is not null && Agent.Locate() is { } now)
        {
            mark = Mark.At(now.Path, now);
            callsOfPath = now.PathCalls;
        }
        started = Stopwatch.GetTimestamp();
    }

    /// <summary>Ends the run, and calls the sink if it was slower than the p99 of the runs before it.</summary>
    public void Dispose()
    {
        double seconds = (double)(Stopwatch.GetTimestamp() - started) / Stopwatch.Frequency;
        var elapsed = TimeSpan.FromTicks((long)(seconds * TimeSpan.TicksPerSecond));
        if (Interlocked.Exchange(ref durations, null) is not { } all) return;
        TimeSpan? exceeded = all.Add(elapsed);
        // After an await this is another thread, another path or another call, and the tree has others' work in it.
        Stats? stats = exceeded is not null && Agent.Locate() is { } now && now.Path == mark?.Top && now.PathCalls == callsOfPath
            ? mark.StatsUntil(now)
            : null;
        mark?.Release();
        if (exceeded is not { } p99 || sink is null) return;
        try
        {
            sink(new SlowRun(all.Name, elapsed, p99, stats));
        }
        catch (Exception)
        {
            // A sink runs only under the profiler, which must not make the program fail.
        }
    }
}

/// <summary>A run of a section that was slower than the p99 of the runs before it.</summary>
public sealed class SlowRun
{
    readonly Stats stats;

    internal SlowRun(string name, TimeSpan elapsed, TimeSpan p99, Stats? stats)
    {
        Name = name;
        Elapsed = elapsed;
        P99 = p99;
        HasTree = stats is not null;
        this.stats = stats ?? Stats.Empty;
    }

    /// <summary>The section's name.</summary>
    public string Name { get; }

    /// <summary>How long this run took.</summary>
    public TimeSpan Elapsed { get; }

    /// <summary>What it was slower than.</summary>
    public TimeSpan P99 { get; }

    /// <summary>False if the run crossed an await or left the method that began it, or calls are not traced.</summary>
    public bool HasTree { get; }

    /// <summary>The calls of this run alone, largest first.</summary>
    public IReadOnlyList<CallNode> Tree => stats.Tree;

    /// <summary>Their methods, by self time.</summary>
    public IReadOnlyList<MethodStats> List => stats.List;

    /// <summary>Its times and its tree, without what is under 1%.</summary>
    public override string ToString() => string.Format(
        CultureInfo.InvariantCulture, "{0} took {1:F3} ms, and its p99 was {2:F3} ms.\n{3}", Name,
        Elapsed.TotalMilliseconds, P99.TotalMilliseconds, HasTree ? stats.Format() : "");
}

/// <summary>All the runs of one named section so far, on any thread.</summary>
public sealed class SectionStats
{
    internal SectionStats(string name, long count, TimeSpan p99, TimeSpan max)
    {
        Name = name;
        Count = count;
        P99 = p99;
        Max = max;
    }

    /// <summary>The section's name.</summary>
    public string Name { get; }

    /// <summary>How many runs have ended.</summary>
    public long Count { get; }

    /// <summary>99 in 100 runs took no longer. It is at most 3.2% too high.</summary>
    public TimeSpan P99 { get; }

    /// <summary>The slowest run.</summary>
    public TimeSpan Max { get; }
}

// The assembly's entry points.
using System;
using System.Collections.Generic;

namespace ClrScope;

/// <summary>Talks to clrscope's agent. While nothing records this program, every member does nothing.</summary>
public static class Profiler
{
    [ThreadStatic]
    static Mark? cleared;

    /// <summary>Whether this program is being sampled or traced.</summary>
    public static bool IsRecording => Agent.Recording != 0;

    /// <summary>This thread's traced calls since the trace began, or since <see cref="ClearStats"/>.</summary>
    public static Stats GetStats() => Agent.Locate() is { } now
        ? (cleared?.Top == now.Root ? cleared : Mark.AtStart(now)).StatsUntil(now)
        : Stats.Empty;

    /// <summary>Starts this thread's figures again. The recording keeps everything.</summary>
    public static void ClearStats() => cleared = Agent.Locate() is { } now ? Mark.At(now.Root, now) : null;

    /// <summary>Leaves what all threads do out of the recording, until <see cref="Resume"/>.</summary>
    public static void Pause() => Agent.Pause();

    /// <summary>Ends a pause. Pauses do not nest.</summary>
    public static void Resume() => Agent.Resume();

    /// <summary>Times a named section, until the result is disposed.</summary>
    /// <param name="name">Runs are compared with those of the same name. Names past the first 1,000 are ignored.</param>
    /// <param name="sink">Gets each run that is slower than the p99 of those before it. What it throws is dropped.</param>
    public static Section Profile(string name, Action<SlowRun>? sink = null)
    {
        if (name is null) throw new ArgumentNullException(nameof(name));
        return NamedSections.Find(name) is { } durations ? new(durations, sink) : Section.Idle;
    }

    /// <summary>The count, p99 and maximum of each named section in the latest recording, by name.</summary>
    public static IReadOnlyList<SectionStats> GetSections() => NamedSections.Summarize();
}

// The program's own count of its calls.
using System.Collections.Concurrent;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using ClrScope;

namespace Traced;

[DontTrace]
static class Counter
{
    static readonly ConcurrentDictionary<string, StrongBox<long>> Counts = new();

    public static void Count([CallerMemberName] string method = "") =>
        Interlocked.Increment(ref Counts.GetOrAdd(method, _ => new()).Value);

    public static Dictionary<string, long> Take()
    {
        var counts = Counts.ToDictionary(entry => entry.Key, entry => entry.Value.Value);
        Counts.Clear();
        return counts;
    }

    // How long a loop of calls goes on.
    public static double SecondsOfCalls() =>
        int.Parse(Environment.GetEnvironmentVariable("CALLING_MS") ?? "1000") / 1000.0;

    // Gives the time that it really took.
    public static double Spin(double milliseconds)
    {
        var watch = Stopwatch.StartNew();
        while (watch.Elapsed.TotalMilliseconds < milliseconds)
        {
        }
        return watch.Elapsed.TotalMilliseconds;
    }
}

// Installs handlers of its own for the signals that profilers use: `early` before "ready", `late` amid the work.
using System.Runtime.CompilerServices;
using System.Text.Json.Nodes;

namespace Scenarios;

static class Signals
{
    static readonly Dictionary<string, int> Numbers = new() { ["SIGURG"] = 23, ["SIGPROF"] = 27 };

    public static JsonObject Run(Session session)
    {
        string[] early = Take(session.Options.Text("early"));
        session.Begin();
        long beforeNs = Clocks.CpuNsOf(() => BeforeReplacing());
        string[] late = Take(session.Options.Text("late"));
        long afterNs = Clocks.CpuNsOf(() => AfterReplacing(session));

        var handlers = new JsonObject();
        foreach (string name in early.Union(late))
        {
            int stray = Native.scenarios_signals_seen(Numbers[name]);
            Native.raise(Numbers[name]);
            bool works = Native.scenarios_signals_seen(Numbers[name]) > stray;
            handlers[name] = new JsonObject { ["stray"] = stray, ["works"] = works };
        }
        return new() { ["before_ns"] = beforeNs, ["after_ns"] = afterNs, ["handlers"] = handlers };
    }

    static string[] Take(string? list)
    {
        string[] names = list?.Split(',') ?? [];
        foreach (string name in names)
        {
            if (Native.scenarios_take_signal(Numbers[name]) != 0)
            {
                throw new InvalidOperationException($"cannot handle {name}");
            }
        }
        return names;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long BeforeReplacing() => Burn.Milliseconds(300) + 1;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void AfterReplacing(Session session)
    {
        while (session.Going)
        {
            Burn.Steps(500_000);
        }
    }
}

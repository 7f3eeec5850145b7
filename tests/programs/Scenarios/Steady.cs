// One thread, busy in one method.
using System.Runtime.CompilerServices;
using System.Text.Json.Nodes;

namespace Scenarios;

static class Steady
{
    public static JsonObject Run(Session session)
    {
        session.Begin();
        return new() { ["cpu_ns"] = Clocks.CpuNsOf(() => Work(session)) };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Work(Session session)
    {
        while (session.Going)
        {
            Burn.Steps(500_000);
        }
    }
}

// Works at every distance from the end of a thread's stack, and then perhaps overflows it, slowly.
using System.Runtime.CompilerServices;
using System.Text.Json.Nodes;

namespace Scenarios;

static class StackEnd
{
    public static JsonObject Run(Session session)
    {
        session.Begin();
        int rounds = 0;
        var thread = new Thread(() => rounds = Work(session.Options.Integer("overflow", 0) != 0), 256 * 1024);
        thread.Start();
        thread.Join();
        return new() { ["rounds"] = rounds };
    }

    static int Work(bool overflows)
    {
        int rounds = 0;
        for (int room = 6000; room >= 256; room -= 32, rounds++)
        {
            Native.scenarios_spin_at_stack_end(room, 1_000_000);
        }
        return overflows ? Descend() : rounds;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Descend()
    {
        Burn.Steps(20_000);
        return Descend() + 1;
    }
}

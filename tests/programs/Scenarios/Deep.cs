// Works at the bottom of a recursion of exactly `depth` frames.
using System.Runtime.CompilerServices;
using System.Text.Json.Nodes;

namespace Scenarios;

static class Deep
{
    public const int StackBytes = 64 * 1024 * 1024;

    public static JsonObject Run(Session session)
    {
        int depth = session.Options.Integer("depth", 4096);
        int reached = 0;
        session.Begin();
        Worker.Start("deep", () => reached = Recurse(depth, () => Steady.Work(session)), StackBytes).Join();
        return new() { ["depth"] = reached };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Recurse(int depth, Action atBottom)
    {
        if (depth > 1)
        {
            return Recurse(depth - 1, atBottom) + 1;
        }
        atBottom();
        return 1;
    }
}

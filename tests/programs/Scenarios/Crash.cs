// Works, and then dies in the way that `how` names.
using System.Text.Json.Nodes;

namespace Scenarios;

static unsafe class Crash
{
    public static JsonObject Run(Session session)
    {
        session.Begin();
        Steady.Work(session);
        switch (session.Options.Text("how"))
        {
            case "abort":
                Native.abort();
                break;
            case "segv":
                byte source = 0;
                Native.memcpy(null, &source, 1);
                break;
        }
        throw new InvalidOperationException("crashing on purpose");
    }
}

// Runs `count` copies of this program, one after another, and passes on their measurements.
using System.Diagnostics;
using System.Text.Json.Nodes;

namespace Scenarios;

static class Children
{
    public static JsonObject Run(Session session)
    {
        string program = Environment.GetCommandLineArgs()[0];
        var command = new ProcessStartInfo(Environment.ProcessPath!)
        {
            ArgumentList = { program, "steady", $"seconds={session.Options.Text("seconds")}" },
            RedirectStandardOutput = true,
        };
        var children = new JsonArray();
        session.Begin();
        for (int i = 0; i < session.Options.Integer("count", 2); i++)
        {
            using Process child = Process.Start(command)!;
            children.Add(JsonNode.Parse(child.StandardOutput.ReadToEnd().TrimEnd().Split('\n')[^1]));
            child.WaitForExit();
        }
        return new() { ["children"] = children };
    }
}

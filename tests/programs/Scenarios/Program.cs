// Runs the scenario that the first argument names. docs/testing.md lists them with their options.
using System.Text.Json.Nodes;

namespace Scenarios;

static class Program
{
    static int Main(string[] args)
    {
        var options = new Options(args);
        switch (options.Scenario)
        {
            case "exit":
                return options.Integer("code", 0);
            case "echo":
                return Echo();
        }

        Func<Session, JsonObject>? scenario = options.Scenario switch
        {
            "steady" => Steady.Run,
            "framework" => Framework.Run,
            "phases" => Phases.Run,
            "bursts" => Bursts.Run,
            "throughput" => Throughput.Run,
            "names" => Names.Run,
            "stacks" => Stacks.Run,
            "deep" => Deep.Run,
            "stack-end" => StackEnd.Run,
            "threads" => Threads.Run,
            "chaos" => Chaos.Run,
            "crash" => Crash.Run,
            "signals" => Signals.Run,
            "children" => Children.Run,
            _ => null,
        };
        if (scenario is null)
        {
            Console.Error.WriteLine($"unknown scenario '{options.Scenario}': see docs/testing.md");
            return 2;
        }

        if (OperatingSystem.IsWindows())
        {
            Windows.FindNativeLibraries();
        }
        var session = new Session(options);
        session.Finish(scenario(session));
        return options.Integer("code", 0);
    }

    static int Echo()
    {
        using Stream input = Console.OpenStandardInput();
        using Stream output = Console.OpenStandardOutput();
        input.CopyTo(output);
        Console.Error.WriteLine("echo is done");
        return 0;
    }
}

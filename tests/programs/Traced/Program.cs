// Runs the `Run` of the class that its first argument names, and prints what that measured as one line of JSON.
// With "gated=1" it first runs it untraced, prints "ready", and then runs it once for each line of input.
using System.Reflection;
using System.Text.Json;
using ClrScope;

namespace Traced;

[DontTrace]
static class Program
{
    static void Main(string[] arguments)
    {
        MethodInfo run = Type.GetType($"Traced.{arguments[0]}", throwOnError: true)!.GetMethod("Run")!;
        if (!arguments.Contains("gated=1"))
        {
            Print(run.Invoke(null, null));
            return;
        }
        run.Invoke(null, null);
        Console.WriteLine("ready");
        while (Console.ReadLine() is string line)
        {
            if (line == "traced") SpinWait.SpinUntil(() => Profiler.IsRecording);
            if (line == "untraced") SpinWait.SpinUntil(() => !Profiler.IsRecording);
            Print(run.Invoke(null, null));
        }
    }

    static void Print(object? result)
    {
        var facts = new { runtime = Environment.Version.ToString(), is_recording = Profiler.IsRecording, result };
        Console.WriteLine(JsonSerializer.Serialize(facts, new JsonSerializerOptions { IncludeFields = true }));
    }
}

// CLASS [NAME=VALUE]... calls the class's `Prepare`, if it has one, and prints "ready". It then calls `Run`, and prints
// what that measured as one line of JSON. With "gated=1" it waits for a line before `Run`, and for the input's end after.
using System.Text.Json;
using Scenarios;

namespace Symptoms;

static class Program
{
    public static Options Options { get; private set; } = new([]);

    static void Main(string[] arguments)
    {
        Options = new(arguments);
        bool isGated = Options.Integer("gated", 0) != 0;
        Type symptom = Type.GetType($"Symptoms.{Options.Scenario}", throwOnError: true)!;
        var run = (Func<object>)symptom.GetMethod("Run")!.CreateDelegate(typeof(Func<object>));
        symptom.GetMethod("Prepare")?.Invoke(null, null);
        Console.WriteLine("ready");
        if (isGated) Console.ReadLine();
        var facts = new { runtime = Environment.Version.ToString(), result = run() };
        Console.WriteLine(JsonSerializer.Serialize(facts));
        if (isGated) Console.In.ReadToEnd();
    }
}

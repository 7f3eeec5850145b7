// The command line: SCENARIO [NAME=VALUE]...
namespace Scenarios;

sealed class Options
{
    readonly Dictionary<string, string> values = [];

    public Options(string[] args)
    {
        Scenario = args.Length > 0 ? args[0] : "";
        for (int i = 1; i < args.Length; i++)
        {
            string[] parts = args[i].Split('=', 2);
            values.Add(parts[0], parts[1]);
        }
    }

    public string Scenario { get; }

    public string? Text(string name) => values.GetValueOrDefault(name);

    public int Integer(string name, int otherwise) => Text(name) is { } text ? int.Parse(text) : otherwise;

    public double? Number(string name) => Text(name) is { } text ? double.Parse(text) : null;
}

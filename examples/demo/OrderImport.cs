// Reads lines such as "#17 anbelda jokalin: 12.50".
using System.Text.RegularExpressions;

namespace Demo;

sealed record Order(int Id, string Customer, decimal Amount);

static class OrderImport
{
    static readonly Regex Line = new(@"^#(\d+) (.+): ([\d.]+)$");

    public static List<Order> Parse(IEnumerable<string> lines) => [.. lines.Select(ParseLine)];

    static Order ParseLine(string line)
    {
        GroupCollection fields = Line.Match(line).Groups;
        return new(int.Parse(fields[1].Value), fields[2].Value, decimal.Parse(fields[3].Value));
    }
}

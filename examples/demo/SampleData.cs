// Made-up orders, the same on every run.
namespace Demo;

static class SampleData
{
    static readonly string[] Syllables = ["an", "bel", "cor", "da", "el", "fin", "gar", "hol", "is", "jo", "ka", "lin"];

    public static string[] OrderLines(int count, int customers)
    {
        var random = new Random(1);
        string Word() => string.Concat(random.GetItems(Syllables, 3));
        string[] names = [.. Enumerable.Range(0, customers).Select(_ => $"{Word()} {Word()}")];
        string Line(int id) => $"#{id} {names[random.Next(customers)]}: {random.Next(100, 99_999) / 100m:F2}";
        return [.. Enumerable.Range(1, count).Select(Line)];
    }
}

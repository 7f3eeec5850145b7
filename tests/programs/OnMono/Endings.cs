// Programs that end without Mono's shutdown.
using Scenarios;

namespace Traced;

static class Crashing
{
    public static object Run() => Work(120) + Fail(7);

    public static long Work(int milliseconds)
    {
        long sum = 0;
        for (int round = 0; round < 4; round++) sum += Burn.Milliseconds(milliseconds / 4);
        return sum;
    }

    static long Fail(int code) => throw new InvalidOperationException($"planted {code}");
}

static class Lingering
{
    public static object Run()
    {
        Crashing.Work(120);
        Console.WriteLine("waiting");
        return Console.In.ReadToEnd();
    }
}

static class Exiting
{
    public static object Run()
    {
        Crashing.Work(120);
        Environment.Exit(7);
        return 0;
    }
}

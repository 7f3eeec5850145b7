// Uses the managed API, and passes on what it said.
using System.Diagnostics;
using ClrScope;
using static Traced.Counter;

namespace Traced;

static class Reading
{
    public static object Run()
    {
        Before();
        long callsBefore = Profiler.GetStats().List.Sum(entry => entry.Name.Contains("Before") ? entry.Calls : 0);
        // Its first call loads types, which would make Tiny long.
        Count();
        Stopwatch aroundHeavy = new(), aroundLight = new();
        Profiler.ClearStats();
        double heavy = 0, light = 0;
        for (int round = 0; round < 4; round++)
        {
            aroundHeavy.Start();
            heavy += Heavy(round) + Heavy("round");
            aroundHeavy.Stop();
            aroundLight.Start();
            light += LightAsync().Result;
            aroundLight.Stop();
            Tiny();
        }
        var other = new Thread(Elsewhere);
        other.Start();
        other.Join();
        return Described.Of(Profiler.GetStats(), new
        {
            callsBefore,
            heavy = new { inside = heavy, around = aroundHeavy.Elapsed.TotalMilliseconds },
            light = new { inside = light, around = aroundLight.Elapsed.TotalMilliseconds },
        });
    }

    static void Before() => Spin(1);

    static void Elsewhere() => Spin(1);

    static void Tiny() => Count();

    static double Heavy<T>(T item) => Spin(20);

    static async Task<double> LightAsync() => await Task.FromResult(Spin(10));
}

[DontTrace]
static class Described
{
    public static object Of(Stats stats, object truth) => new
    {
        truth,
        elapsed = stats.Elapsed.TotalMilliseconds,
        tree = Of(stats.Tree),
        list = stats.List.Select(entry => new { entry.Name, Method = entry.Method?.Name, entry.Calls, Time = entry.Time.TotalMilliseconds, entry.Percent }),
        text = stats.ToString(),
    };

    public static object Of(IEnumerable<CallNode> nodes) =>
        nodes.Select(node => new { node.Name, node.Calls, Time = node.Time.TotalMilliseconds, node.Percent, Children = Of(node.Children) });
}

static class Pausing
{
    public static object Run()
    {
        Profiler.Pause();
        for (int round = 0; round < 3; round++)
        {
            Unwanted();
            Profiler.Resume();
            Wanted();
            Profiler.Pause();
        }
        Unwanted();
        Profiler.Resume();
        return 0;
    }

    static double Wanted() => Spin(60) + 1;

    static double Unwanted() => Spin(60) + 1;
}

static class Sections
{
    static readonly List<SlowRun> Slow = [];

    public static object Run()
    {
        Slow.Clear();
        const string name = "checkout";
        List<double> times = [];
        for (int run = 0; run < 300; run++)
        {
            using (Profiler.Profile(name, Slow.Add))
            {
                times.Add(Usual());
                if (run == 250) times[run] += Rare() + Rare();
            }
        }
        for (int run = 0; run < 3; run++)
        {
            Task.Run(() => CrossAsync($"{name} crossing", run == 2 ? 300 : 1)).Wait();
            Task.Run(() => StayAsync($"{name} staying", run == 2)).Wait();
            using (Profiler.Profile($"{name} failing", _ => throw new InvalidOperationException())) Spin(1 + 20 * run);
        }
        return new
        {
            times,
            slow = Slow.Select(run => new { Name = run.Name[name.Length..], Elapsed = run.Elapsed.TotalMilliseconds, P99 = run.P99.TotalMilliseconds, run.HasTree, Tree = Described.Of(run.Tree), Text = run.ToString() }),
            sections = Profiler.GetSections()
                .Select(section => new { Name = section.Name[name.Length..], section.Count, P99 = section.P99.TotalMilliseconds, Max = section.Max.TotalMilliseconds }),
        };
    }

    static double Usual() => Spin(0.2);

    static double Rare() => Spin(150);

    static async Task CrossAsync(string name, int milliseconds)
    {
        using Section section = Profiler.Profile(name, Slow.Add);
        await Task.Delay(milliseconds);
        Usual();
    }

    static async Task StayAsync(string name, bool isSlow)
    {
        await Task.Yield();
        using Section section = Profiler.Profile(name, Slow.Add);
        await Task.CompletedTask;
        if (isSlow) Rare();
    }
}

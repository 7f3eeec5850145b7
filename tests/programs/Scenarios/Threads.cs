// Threads of every origin, each with its own measure of its CPU time, and then work for the runtime's own threads.
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using System.Xml.Linq;

namespace Scenarios;

static class Threads
{
    public static JsonObject Run(Session session)
    {
        int each = session.Options.Integer("each_ms", 300);
        long earlyNs = 0;
        long lateNs = 0;
        long shortNs = 0;
        using var begun = new ManualResetEventSlim();
        Thread early = Worker.Start("started-early", () =>
        {
            begun.Wait();
            earlyNs = Clocks.CpuNsOf(() => Burn.Milliseconds(each));
        });
        session.Begin();
        Dictionary<string, long> runtimeBefore = RuntimeThreadsCpuNs();

        begun.Set();
        Worker.Start("started-late", () => lateNs = Clocks.CpuNsOf(() => Burn.Milliseconds(2 * each))).Join();
        early.Join();
        for (int i = 0; i < 10; i++)
        {
            Worker.Start("short-lived", () => shortNs += Clocks.CpuNsOf(() => Burn.Milliseconds(each / 10))).Join();
        }
        long nativeNs = Native.scenarios_burn_on_new_thread(each);
        LoadTheRuntime(session);

        var runtimeThreads = new JsonObject();
        foreach ((string name, long cpuNs) in RuntimeThreadsCpuNs())
        {
            runtimeThreads[name] = cpuNs - runtimeBefore.GetValueOrDefault(name);
        }
        return new()
        {
            ["threads"] = new JsonObject
            {
                ["started-early"] = earlyNs,
                ["started-late"] = lateNs,
                ["short-lived"] = shortNs,
                ["native-worker"] = nativeNs,
            },
            ["runtime_threads"] = runtimeThreads,
        };
    }

    // Background collections of a large heap keep the GC's thread busy, and hot library code the tiered compiler's.
    static void LoadTheRuntime(Session session)
    {
        object[] heap = [.. Enumerable.Range(0, 1_000_000).Select(i => new object[1])];
        for (int round = 0; round < 12 || session.Going; round++)
        {
            GC.Collect(2, GCCollectionMode.Forced, blocking: false);
            for (int i = 0; i < 40; i++)
            {
                string json = JsonSerializer.Serialize(new Dictionary<string, int[]> { ["round"] = [round, i] });
                _ = XElement.Parse(new XElement("json", new Regex(@"\d+|\w{3,}").Replace(json, "<$0>")).ToString());
            }
            Thread.Sleep(50);
        }
        GC.KeepAlive(heap);
    }

    // By the kernel's name for the thread, which is cut at 15 bytes.
    static Dictionary<string, long> RuntimeThreadsCpuNs()
    {
        var totals = new Dictionary<string, long>();
        foreach (string task in OperatingSystem.IsWindows() ? [] : Directory.GetDirectories("/proc/self/task"))
        {
            try
            {
                string name = File.ReadAllText($"{task}/comm").TrimEnd('\n');
                if (name.StartsWith(".NET", StringComparison.Ordinal))
                {
                    long cpuNs = long.Parse(File.ReadAllText($"{task}/schedstat").Split(' ')[0]);
                    totals[name] = totals.GetValueOrDefault(name) + cpuNs;
                }
            }
            catch (IOException)
            {
                // The thread has ended.
            }
        }
        return totals;
    }
}

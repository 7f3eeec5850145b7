// Everything that has broken in-process profilers, all at once. Each activity checks its own result.
using System.Linq.Expressions;
using System.Net;
using System.Net.Sockets;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.Json.Nodes;

namespace Scenarios;

static unsafe class Chaos
{
    static WaitCounts nativeWaits;

    sealed record Activity(string Name, Func<int, bool> Step)
    {
        public int Rounds { get; set; }
        public int Wrong { get; set; }
    }

    public static JsonObject Run(Session session)
    {
        Activity[] activities =
        [
            new("null", DereferenceNull), new("churn", StartThread), new("dlopen", LoadLibrary),
            new("malloc", Allocate), new("native-wait", WaitNatively), new("socket-poll", PollSocket),
            new("gc", Collect), new("recursion", Recurse), new("expression", CompileExpression),
            new("unload", UnloadPlugin),
        ];
        string[] leftOut = session.Options.Text("without")?.Split(',') ?? [];
        activities = [.. activities.Where(each => !leftOut.Contains(each.Name))];
        session.Begin();
        Thread[] threads = [.. activities.Select(
            each => Worker.Start(each.Name, () => Repeat(each, session), Deep.StackBytes))];
        Array.ForEach(threads, thread => thread.Join());

        var rounds = new JsonObject();
        var wrong = new JsonObject();
        foreach (Activity activity in activities)
        {
            rounds[activity.Name] = activity.Rounds;
            wrong[activity.Name] = activity.Wrong;
        }
        return new()
        {
            ["rounds"] = rounds,
            ["wrong"] = wrong,
            ["waits"] = new JsonObject
            {
                ["calls"] = nativeWaits.Calls,
                ["interrupted"] = nativeWaits.Interrupted,
                ["early"] = nativeWaits.Early,
                ["late"] = nativeWaits.Late,
            },
        };
    }

    static void Repeat(Activity activity, Session session)
    {
        do
        {
            activity.Wrong += activity.Step(activity.Rounds++) ? 0 : 1;
        }
        while (session.Going);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int LengthOf(string? text) => text!.Length;

    static bool DereferenceNull(int round)
    {
        try
        {
            LengthOf(null);
            return false;
        }
        catch (NullReferenceException)
        {
            return true;
        }
    }

    static bool StartThread(int round)
    {
        long result = 0;
        Worker.Start("churned", () => result = Burn.Steps(300_000)).Join();
        return result == Burn.Steps(300_000);
    }

    // A copy of the library that nothing else holds, so that it is really mapped and unmapped.
    static bool LoadLibrary(int round)
    {
        string name = OperatingSystem.IsWindows() ? "libtransient.dll" : "libtransient.so";
        nint library = NativeLibrary.Load(Path.Combine(AppContext.BaseDirectory, name));
        var spin = (delegate* unmanaged<int, long>)NativeLibrary.GetExport(library, "scenarios_spin_outer");
        long result = spin(30_000);
        NativeLibrary.Free(library);
        return result == Native.scenarios_spin_outer(30_000);
    }

    static bool Allocate(int round)
    {
        int size = 16 << (round % 16);
        var block = new Span<byte>(NativeMemory.Alloc((nuint)size), size);
        block.Fill((byte)round);
        bool intact = !block.ContainsAnyExcept((byte)round);
        NativeMemory.Free(Unsafe.AsPointer(ref block[0]));
        return intact;
    }

    // On a thread that the runtime does not know, so that no interruption comes from its own suspension signal.
    static bool WaitNatively(int round)
    {
        WaitCounts counts = Native.scenarios_wait_on_new_thread(100);
        nativeWaits.Calls += counts.Calls;
        nativeWaits.Interrupted += counts.Interrupted;
        nativeWaits.Early += counts.Early;
        nativeWaits.Late += counts.Late;
        return counts.Interrupted == 0 && counts.Early == 0;
    }

    static bool PollSocket(int round)
    {
        using var socket = new Socket(AddressFamily.InterNetwork, SocketType.Dgram, ProtocolType.Udp);
        socket.Bind(new IPEndPoint(IPAddress.Loopback, 0));
        Burn.Steps(100_000);
        long start = Clocks.MonotonicNs();
        bool readable = socket.Poll(TimeSpan.FromMilliseconds(10), SelectMode.SelectRead);
        // The runtime rounds to milliseconds.
        return !readable && Clocks.MonotonicNs() - start >= 9 * Clocks.Millisecond;
    }

    static bool Collect(int round)
    {
        int[][] arrays = [.. Enumerable.Range(0, 20_000).Select(i => new[] { i, round })];
        GC.Collect(round % 3, GCCollectionMode.Forced, blocking: true, compacting: true);
        Thread.Sleep(10);
        return arrays.Select((array, i) => array[0] == i && array[1] == round).All(intact => intact);
    }

    static bool Recurse(int round)
    {
        int depth = 1_000 + round % 10 * 1_000;
        return Deep.Recurse(depth, () => Burn.Steps(200_000)) == depth;
    }

    static bool CompileExpression(int round)
    {
        ParameterExpression value = Expression.Parameter(typeof(long));
        Expression body = Expression.Add(value, Expression.Constant((long)round));
        Func<long, long> add = Expression.Lambda<Func<long, long>>(body, value).Compile();
        long sum = 0;
        for (int i = 0; i < 100_000; i++)
        {
            sum = add(sum);
        }
        return sum == 100_000L * round;
    }

    static bool UnloadPlugin(int round)
    {
        long sum = 0;
        bool unloaded = PluginHost.RunAndUnload(sumBelow => sum = sumBelow(2_000_000));
        Thread.Sleep(20);
        return unloaded && sum == 1_999_999_000_000;
    }
}

// Threads that wait in every usual way. Each measures the real time of each of its methods, and of its whole life.
using System.Net;
using System.Net.Sockets;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Scenarios;

namespace Symptoms;

public static unsafe class Waiting
{
    const MethodImplOptions Framed = MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization;
    const string Counts = "/proc/thread-self/schedstat";

    static readonly Dictionary<string, long> spent = [];
    static readonly Dictionary<string, long> lives = [];
    static readonly Dictionary<string, long> queued = [];
    static readonly int unit = Program.Options.Integer("unit_ms", 10);
    static readonly object held = new();
    static readonly ManualResetEventSlim released = new();
    static readonly SemaphoreSlim semaphore = new(0);
    static readonly TaskCompletionSource<int> promise = new();
    static readonly List<long> lateNs = [];
    static Socket sender = null!, receiver = null!;
    static Stream? pipeReader, pipeWriter;
    static long endNs;
    static int cutShort;

    static bool IsUnix => Environment.OSVersion.Platform == PlatformID.Unix;

    public static void Prepare()
    {
        var listener = new TcpListener(IPAddress.Loopback, 0);
        listener.Start();
        sender = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
        sender.Connect(listener.LocalEndpoint);
        receiver = listener.AcceptSocket();
        listener.Stop();
        if (IsUnix)
        {
            string path = Path.Combine(Path.GetTempPath(), Path.GetRandomFileName());
            mkfifo(path, 0x180);
            pipeReader = new FileStream(path, FileMode.Open, FileAccess.ReadWrite, FileShare.ReadWrite, 1);
            pipeWriter = new FileStream(path, FileMode.Open, FileAccess.Write, FileShare.ReadWrite, 1);
            File.Delete(path);
        }
        QueuedNs();
        // So that the pool has its workers, its gate and its timer.
        Task.WaitAll(Task.Delay(1), Task.Run(() => Thread.Sleep(1)), Task.Run(() => Thread.Sleep(1)));
        for (int i = 0; i < Program.Options.Integer("parked", 1); i++)
        {
            new Thread(Parked, 256 << 10) { Name = "parked", IsBackground = true }.Start();
        }
        if (Program.Options.Integer("undumpable", 0) != 0) prctl(4, 0, 0, 0, 0);
    }

    public static object Run()
    {
        int milliseconds = Program.Options.Integer("ms", 1500);
        endNs = Clocks.MonotonicNs() + milliseconds * Clocks.Millisecond;
        List<Thread> threads;
        Task onPool;
        lock (held)
        {
            threads = [Once(InMonitorEnter), Once(InMonitorWait), Once(InTaskResult), Once(InSemaphore), Once(InSocketRead),
                Repeat("turns", LongSleep, TimedLock, LongWork), Repeat("flicker", ShortSleep, ShortWork)];
            if (IsUnix) threads.AddRange([Once(InFileRead), Repeat("native", InPoll, InNanosleep)]);
            onPool = Task.Run(() => Measure(OnPool));
            if (Program.Options.Integer("pause", 0) != 0) Measure(Paused);
            Thread.Sleep((int)Math.Max((endNs - Clocks.MonotonicNs()) / Clocks.Millisecond, 0));
            released.Set();
            semaphore.Release();
            promise.SetResult(1);
            lock (promise) Monitor.PulseAll(promise);
            sender.Send([1]);
            pipeWriter?.WriteByte(1);
            pipeWriter?.Flush();
        }
        threads.ForEach(thread => thread.Join());
        onPool.Wait();
        lateNs.Sort();
        return new { spent, lives, queued, cut_short = cutShort, timed_waits = lateNs.Count, median_late_ns = lateNs.ElementAtOrDefault(lateNs.Count / 2) };
    }

    static Thread Once(Action wait) => Start(wait.Method.Name, () => Measure(wait));

    static Thread Repeat(string name, params Action[] steps) => Start(name, () =>
    {
        while (Clocks.MonotonicNs() < endNs) Array.ForEach(steps, Measure);
    });

    static Thread Start(string name, Action body)
    {
        var thread = new Thread(() =>
        {
            Add(lives, name, RealNsOf(body));
            Add(queued, name, QueuedNs());
        })
        { Name = name };
        thread.Start();
        return thread;
    }

    // How long this thread has waited for a processor.
    static long QueuedNs() => File.Exists(Counts) ? long.Parse(File.ReadAllText(Counts).Split(' ')[1]) : 0;

    static void Measure(Action step) => Add(spent, step.Method.Name, RealNsOf(step));

    static long RealNsOf(Action step)
    {
        long start = Clocks.MonotonicNs();
        step();
        return Clocks.MonotonicNs() - start;
    }

    static void Add(Dictionary<string, long> sums, string name, long ns)
    {
        lock (sums) sums[name] = (sums.TryGetValue(name, out long sum) ? sum : 0) + ns;
    }

    [MethodImpl(Framed)] static void Parked() => Thread.Sleep(Timeout.Infinite);
    [MethodImpl(Framed)] static void InMonitorEnter() { lock (held) { } }
    [MethodImpl(Framed)] static void InMonitorWait() { lock (promise) while (!released.IsSet) Monitor.Wait(promise); }
    [MethodImpl(Framed)] static void InTaskResult() => _ = promise.Task.Result;
    [MethodImpl(Framed)] static void InSemaphore() => semaphore.Wait();
    [MethodImpl(Framed)] static void InSocketRead() => receiver.Receive(new byte[1]);
    [MethodImpl(Framed)] static void InFileRead() => pipeReader!.ReadByte();
    [MethodImpl(Framed)] static void OnPool() => released.Wait();
    [MethodImpl(Framed)] static void LongSleep() => Thread.Sleep(6 * unit);
    [MethodImpl(Framed)] static void TimedLock() { if (Monitor.TryEnter(held, 9 * unit)) Monitor.Exit(held); }
    [MethodImpl(Framed)] static void LongWork() => Burn.Milliseconds(3 * unit);
    [MethodImpl(Framed)] static void ShortSleep() => Thread.Sleep(1);
    [MethodImpl(Framed)] static void ShortWork() => Burn.Milliseconds(1);

    [MethodImpl(Framed)]
    static void Paused()
    {
        ClrScope.Profiler.Pause();
        Thread.Sleep(Program.Options.Integer("pause", 0));
        ClrScope.Profiler.Resume();
    }

    [MethodImpl(Framed)] static void InPoll() => TimeOut(4 * unit, () => poll(null, 0, 4 * unit));

    [MethodImpl(Framed)]
    static void InNanosleep() => TimeOut(7 * unit, () =>
    {
        long* time = stackalloc long[] { 0, 7 * unit * Clocks.Millisecond };
        return nanosleep(time, null);
    });

    static void TimeOut(int milliseconds, Func<int> call)
    {
        long start = Clocks.MonotonicNs();
        int result = call();
        lateNs.Add(Clocks.MonotonicNs() - start - milliseconds * Clocks.Millisecond);
        if (result != 0 || lateNs[lateNs.Count - 1] < 0) cutShort++;
    }

    [DllImport("libc")] static extern int poll(void* descriptors, nint count, int milliseconds);
    [DllImport("libc")] static extern int nanosleep(long* time, long* left);
    [DllImport("libc")] static extern int mkfifo(string path, int mode);
    [DllImport("libc")] static extern int prctl(int option, nint second, nint third, nint fourth, nint fifth);
}

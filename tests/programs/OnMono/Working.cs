// Work to sample, measured with the thread's own CPU clock.
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Scenarios;

namespace Traced;

// Five kinds of work in rounds of uneven length, beside sleeping threads. SECONDS says for how long.
static unsafe class Phases
{
    const int BufferBytes = 256 * 1024;

    static readonly IntPtr Source = Marshal.AllocHGlobal(BufferBytes), Destination = Marshal.AllocHGlobal(BufferBytes);
    static readonly FileStream Zeroes = File.OpenRead("/dev/zero");
    static readonly Thread[] Sleepers = [.. Enumerable.Range(0, 8).Select(_ => Started(SleepForEver))];

    public static double Seconds => double.Parse(Environment.GetEnvironmentVariable("SECONDS") ?? "1.5");

    public static object Run()
    {
        (Action<long> RunUntil, int Weight)[] kinds = [(Arithmetic, 4), (TinyCalls, 2), (Framework, 2), (Memcpy, 1), (SystemCalls, 3)];
        var phases = kinds.ToDictionary(kind => kind.RunUntil.Method.Name, _ => 0L);
        var random = new Random(Sleepers.Length);
        ProcessTimes start = Clocks.Process();
        for (var watch = Stopwatch.StartNew(); watch.Elapsed.TotalSeconds < Seconds;)
        {
            foreach (var (runUntil, weight) in kinds)
            {
                long length = weight * random.Next(2_000_000, 12_000_000), before = Clocks.ThreadCpuNs();
                runUntil(Clocks.MonotonicNs() + length);
                phases[runUntil.Method.Name] += Clocks.ThreadCpuNs() - before;
            }
        }
        ProcessTimes end = Clocks.Process();
        return new { phases, user_ns = end.UserNs - start.UserNs, kernel_ns = end.KernelNs - start.KernelNs };
    }

    public static Thread Started(ThreadStart work, string? name = null)
    {
        var thread = new Thread(work) { IsBackground = true, Name = name };
        thread.Start();
        return thread;
    }

    static void SleepForEver() => Thread.Sleep(Timeout.Infinite);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Arithmetic(long end)
    {
        while (Clocks.MonotonicNs() < end) Burn.Steps(50_000);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void TinyCalls(long end)
    {
        for (long sum = 0; Clocks.MonotonicNs() < end;)
        {
            for (int i = 0; i < 20_000; i++) sum = Add(sum, i);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Add(long left, int right) => left + right;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Framework(long end)
    {
        while (Clocks.MonotonicNs() < end)
        {
            for (int i = 0; i < 500; i++) int.Parse("1234567");
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Memcpy(long end)
    {
        while (Clocks.MonotonicNs() < end) memcpy(Destination, Source, (IntPtr)BufferBytes);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void SystemCalls(long end)
    {
        int file = (int)Zeroes.SafeFileHandle.DangerousGetHandle();
        while (Clocks.MonotonicNs() < end) read(file, Destination, (IntPtr)BufferBytes);
    }

    [DllImport("libc")]
    static extern IntPtr memcpy(IntPtr destination, IntPtr source, IntPtr size);

    [DllImport("libc")]
    static extern IntPtr read(int file, IntPtr buffer, IntPtr size);
}

// Rounds of a fixed amount of work, 60 frames deep, that two threads do in a second beside idle ones.
static class Throughput
{
    static int idle;

    public static object Run()
    {
        for (; idle < 200; idle++) Phases.Started(() => Thread.Sleep(Timeout.Infinite));
        double other = 0;
        Thread second = Phases.Started(() => other = Speed());
        double own = Speed();
        second.Join();
        return own + other;
    }

    static double Speed()
    {
        int rounds = 0;
        double seconds = Phases.Seconds;
        var watch = Stopwatch.StartNew();
        for (; watch.Elapsed.TotalSeconds < seconds; rounds++) Descend(60);
        return rounds / watch.Elapsed.TotalSeconds;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Descend(int depth) => depth == 1 ? Burn.Steps(20_000) : Descend(depth - 1) + 1;
}

// Frames of each shape that Mono's JIT makes, one under another.
static unsafe class Frames
{
    public static object Run()
    {
        long sum = 0;
        Phases.Started(() => sum = Guarded(), "a thread with a long name").Join();
        return sum;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Guarded()
    {
        long sum = 1;
        try
        {
            sum += Clocks.MonotonicNs() & 1;
        }
        finally
        {
            sum += WithManyRegisters(1, 2, 3, 4, 5);
        }
        return sum;
    }

    // It has no frame pointer, and keeps a number in rbp.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static long WithManyRegisters(long a, long b, long c, long d, long e)
    {
        long f = a + b;
        for (int round = 0; round < 2; round++)
        {
            f += WithPages() + a;
            (a, b, c, d, e) = (b + f, c + a, d + b, e + c, f + d);
        }
        return a + b + c + d + e + f;
    }

    struct Pages
    {
        public fixed long Words[1500];
    }

    struct ManyPages
    {
        public fixed long Words[8000];
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long WithPages()
    {
        Pages pages = default;
        return Fill(pages.Words) + WithManyPages() + pages.Words[0];
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long WithManyPages()
    {
        ManyPages pages = default;
        return Fill(pages.Words) + Shared("text") + pages.Words[0];
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Fill(long* words) => words[0] = 1;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Shared<T>(T item) => Chaos.Calling("made at run time", typeof(Burn).GetMethod(nameof(Burn.Milliseconds))!)(150) + 1;
}

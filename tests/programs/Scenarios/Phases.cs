// Four kinds of work in rounds of uneven length, each measured with the thread's CPU clock, beside sleeping threads.
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.Json.Nodes;
using Microsoft.Win32.SafeHandles;

namespace Scenarios;

static unsafe class Phases
{
    const int BufferBytes = 256 * 1024;

    static readonly byte* Source = (byte*)NativeMemory.AllocZeroed(BufferBytes);
    static readonly byte* Destination = (byte*)NativeMemory.AllocZeroed(BufferBytes);
    static readonly SafeFileHandle Zeroes =
        OperatingSystem.IsWindows() ? Windows.FileOfZeroes(BufferBytes) : File.OpenHandle("/dev/zero");

    sealed record Phase(Action<long> RunUntil, int Weight)
    {
        public long CpuNs { get; set; }
    }

    public static JsonObject Run(Session session)
    {
        Phase[] phases = [new(Arithmetic, 4), new(TinyCalls, 2), new(Memcpy, 1), new(SystemCalls, 3)];
        // Uneven lengths keep the rounds from falling in step with a sampler's period.
        var random = new Random(1);
        Worker.StartSleepers(session.Options.Integer("sleepers", 8));
        // For systems whose thread clocks move in steps as long as a phase.
        int stretch = session.Options.Integer("stretch", 1);
        session.Begin();
        ProcessTimes start = OperatingSystem.IsWindows() ? Windows.ThreadTimes() : default;
        while (session.Going)
        {
            foreach (Phase phase in phases)
            {
                long length = phase.Weight * random.NextInt64(2 * Clocks.Millisecond, 12 * Clocks.Millisecond);
                long before = Clocks.ThreadCpuNs();
                phase.RunUntil(Clocks.MonotonicNs() + length * stretch);
                phase.CpuNs += Clocks.ThreadCpuNs() - before;
            }
        }

        var measured = new JsonObject();
        foreach (Phase phase in phases)
        {
            measured[phase.RunUntil.Method.Name] = phase.CpuNs;
        }
        var all = new JsonObject { ["phases"] = measured };
        if (OperatingSystem.IsWindows())
        {
            all["thread_kernel_ns"] = Windows.ThreadTimes().KernelNs - start.KernelNs;
        }
        return all;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Arithmetic(long end)
    {
        while (Clocks.MonotonicNs() < end)
        {
            Burn.Steps(50_000);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void TinyCalls(long end)
    {
        long sum = 0;
        while (Clocks.MonotonicNs() < end)
        {
            for (int i = 0; i < 20_000; i++)
            {
                sum = Add(sum, i);
            }
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Add(long left, int right) => left + right;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Memcpy(long end)
    {
        while (Clocks.MonotonicNs() < end)
        {
            Native.memcpy(Destination, Source, BufferBytes);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void SystemCalls(long end)
    {
        int file = (int)Zeroes.DangerousGetHandle();
        while (Clocks.MonotonicNs() < end)
        {
            if (OperatingSystem.IsWindows())
            {
                RandomAccess.Read(Zeroes, new Span<byte>(Destination, BufferBytes), 0);
                continue;
            }
            Native.read(file, Destination, BufferBytes);
        }
    }
}

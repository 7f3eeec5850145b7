// The kernel's own counts of time, which are the truth that profiles are compared with.
using System.Runtime.InteropServices;

namespace Scenarios;

readonly record struct ProcessTimes(long UserNs, long KernelNs);

static unsafe class Clocks
{
    public const long Millisecond = 1_000_000;

    const int ClockMonotonic = 1;
    const int ClockThreadCpuTime = 3;
    const int UsageOfProcess = 0;
    const int LongsInUsage = 18;

#if MONO
    public static long MonotonicNs() => Read(ClockMonotonic);

    public static long ThreadCpuNs() => Read(ClockThreadCpuTime);
#else
    public static long MonotonicNs() => OperatingSystem.IsWindows() ? Windows.MonotonicNs() : Read(ClockMonotonic);

    public static long ThreadCpuNs() => OperatingSystem.IsWindows() ? Windows.ThreadCpuNs() : Read(ClockThreadCpuTime);
#endif

    public static long CpuNsOf(Action work)
    {
        long before = ThreadCpuNs();
        work();
        return ThreadCpuNs() - before;
    }

    public static ProcessTimes Process()
    {
#if !MONO
        if (OperatingSystem.IsWindows())
        {
            return Windows.ProcessTimes();
        }
#endif
        // struct rusage opens with two pairs of seconds and microseconds.
        long* usage = stackalloc long[LongsInUsage];
        getrusage(UsageOfProcess, usage);
        return new(usage[0] * 1_000_000_000 + usage[1] * 1_000, usage[2] * 1_000_000_000 + usage[3] * 1_000);
    }

    static long Read(int clock)
    {
        long* time = stackalloc long[2];
        clock_gettime(clock, time);
        return time[0] * 1_000_000_000 + time[1];
    }

    [DllImport("libc")]
    static extern int clock_gettime(int clock, long* time);

    [DllImport("libc")]
    static extern int getrusage(int who, long* usage);
}

// The functions of native/scenarios.c, and those of the C library that scenarios call.
using System.Runtime.InteropServices;

namespace Scenarios;

struct WaitCounts
{
    public long Calls;
    public long Interrupted;
    public long Early;
    public long Late;
}

static unsafe class Native
{
    const string Library = "scenarios";

    [DllImport(Library)]
    public static extern long scenarios_spin_outer(int steps);

    [DllImport(Library)]
    public static extern long scenarios_spin_at_stack_end(int room, int steps);

    [DllImport(Library)]
    public static extern long scenarios_call_back_outer(delegate* unmanaged<long> callback);

    [DllImport(Library)]
    public static extern long scenarios_burn_on_new_thread(int milliseconds);

    [DllImport(Library)]
    public static extern WaitCounts scenarios_wait_on_new_thread(int calls);

    [DllImport(Library)]
    public static extern int scenarios_take_signal(int signal);

    [DllImport(Library)]
    public static extern int scenarios_signals_seen(int signal);

    [DllImport("libc")]
    public static extern nint read(int file, byte* buffer, nuint size);

    [DllImport("libc")]
    public static extern byte* memcpy(byte* to, byte* from, nuint size);

    [DllImport("libc")]
    public static extern void qsort(int* items, nuint count, nuint size, delegate* unmanaged<int*, int*, int> compare);

    [DllImport("libc")]
    public static extern int raise(int signal);

    [DllImport("libc")]
    public static extern void abort();
}

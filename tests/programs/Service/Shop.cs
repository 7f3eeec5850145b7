// Two endpoints that share an async helper, and the CPU time that it used for each.
using System.Runtime.CompilerServices;
using Scenarios;

namespace Service;

static class Shop
{
    public static readonly StrongBox<long> OrdersNs = new(), PricesNs = new();

    public static async Task<long> Orders() => await Load(12_000_000, OrdersNs);

    public static async Task<long> Prices() => await Load(4_000_000, PricesNs);

    static async Task<long> Load(int steps, StrongBox<long> usedNs)
    {
        await Task.Yield();
        long sum = Work(steps, usedNs);
        await Task.Delay(1);
        return sum + Work(steps, usedNs);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Work(int steps, StrongBox<long> usedNs)
    {
        long before = Clocks.ThreadCpuNs();
        long sum = Burn.Steps(steps);
        Interlocked.Add(ref usedNs.Value, Clocks.ThreadCpuNs() - before);
        return sum;
    }
}

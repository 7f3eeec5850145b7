// Raises each kind of event of Mono's profiler API, for tests/profilers/mono.
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Scenarios;

namespace Traced;

static class Witnessed
{
    sealed class Till
    {
        static int sales;
        readonly long opening = 100;

        public long Add(int amount, string note)
        {
            long doubled = amount;
            doubled *= 2;
            return amount < 0 ? throw new OverflowException(note) : opening + doubled + 0 * sales++;
        }
    }

    sealed class Mortal
    {
        ~Mortal() => GC.KeepAlive(this);
    }

    public static object Run()
    {
        var till = new Till();
        try
        {
            till.Add(21, "größer");
            till.Add(-1, "refused");
        }
        catch (OverflowException)
        {
            GCHandle.Alloc(till).Free();
        }
        lock (till) Phases.Started(() => Monitor.TryEnter(till, 20), "rival").Join();
        Phases.Started(Litter).Join();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        AppDomain domain = AppDomain.CreateDomain("guest");
        int guest = domain.Id;
        AppDomain.Unload(domain);
        Sampled();
        Unsampled();
        var add = typeof(Till).GetMethod(nameof(Till.Add));
        return new { guest, token = add.MetadataToken, il = add.GetMethodBody().GetILAsByteArray().Length };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Sampled() => Burn.Milliseconds(150);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Unsampled() => Thread.Sleep(20);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Litter()
    {
        for (int count = 0; count < 7; count++) GC.KeepAlive(new Mortal());
        Chaos.Calling("short lived", typeof(Chaos).GetMethod(nameof(Chaos.Even)))(1);
    }
}

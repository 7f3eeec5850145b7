// What the service can tell the soak of its own state. It needs libledger.so preloaded.
using System.Diagnostics;
using System.Diagnostics.Tracing;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Service;

static unsafe class Vitals
{
    // The probe of --async takes more stack than this, and a change of tier less.
    const int AwaitProbeBytes = 400;

    static int untracedOffset;
    static long untracedDepth;

    public static void Map(WebApplication app)
    {
        // StackFrame loads it when its code reaches the next tier, which would show as two more descriptors.
        Assembly.Load("System.Reflection.Metadata");
        untracedOffset = Canary();
        untracedDepth = DepthOfContextRun();
        app.MapGet("/vitals", Read);
        app.MapGet("/probed", () => Canary() != untracedOffset || DepthOfContextRun() > untracedDepth + AwaitProbeBytes);
    }

    static Dictionary<string, long> Read()
    {
        // The runtime frees what ended threads held on the finalizer's thread.
        for (int i = 0; i < 2; i++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        long handles = HandleCounter.Count();
        long* bytes = stackalloc long[4];
        ((delegate* unmanaged<long*, void>)NativeLibrary.GetExport(NativeLibrary.GetMainProgramHandle(), "ledger_read"))(bytes);
        return new()
        {
            ["agent_heap"] = bytes[0],
            ["agent_mapped"] = bytes[1],
            ["other_heap"] = bytes[2],
            ["agent_resident"] = bytes[3],
            ["managed_heap"] = GC.GetTotalMemory(forceFullCollection: false),
            ["handles"] = handles,
        };
    }

    // It has no tiers, so only a probe moves its call.
    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.AggressiveOptimization)]
    static int Canary() => OffsetOfCaller() + 1;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int OffsetOfCaller() => new StackFrame(1).GetNativeOffset();

    static long DepthOfContextRun()
    {
        long depth = 0;
        nint outer = StackPlace();
        ExecutionContext.Run(ExecutionContext.Capture()!, _ => depth = outer - StackPlace(), null);
        return depth;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static nint StackPlace()
    {
        byte local = 0;
        return (nint)(&local);
    }

    // Only the event at a collection's end tells how many handles there are.
    sealed class HandleCounter : EventListener
    {
        readonly TaskCompletionSource<long> counted = new();

        public static long Count()
        {
            using var counter = new HandleCounter();
            GC.Collect();
            return counter.counted.Task.Result;
        }

        protected override void OnEventSourceCreated(EventSource source)
        {
            if (source.Name == "Microsoft-Windows-DotNETRuntime") EnableEvents(source, EventLevel.Informational, (EventKeywords)1);
        }

        protected override void OnEventWritten(EventWrittenEventArgs written)
        {
            if (written.PayloadNames?.IndexOf("GCHandleCount") is >= 0 and int at) counted.TrySetResult(Convert.ToInt64(written.Payload![at]));
        }
    }
}

// Makes a GC handle, then three objects that only the profiler holds, and says which live and where.
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Subjects;

static class Handles
{
    sealed class Held;

    static void Run()
    {
        object target = new();
        GCHandle handle = GCHandle.Alloc(target);
        Truth.Note("handle", new[] { GCHandle.ToIntPtr(handle), Truth.AddressOf(target) });
        handle.Free();

        Truth.Checkpoint("watch", Truth.IdOf(typeof(Held)));
        WeakReference[] objects = [Make(), Make(), Make()];
        Report(objects);
        foreach (string step in new[] { "nothing", "replace strong with pinned", "reset" })
        {
            Truth.Checkpoint(step);
            GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
            Report(objects);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference Make()
    {
        // Pinning one object must not pin its neighbour.
        GC.KeepAlive(new byte[1000]);
        return new WeakReference(new Held());
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Report(WeakReference[] objects)
    {
        Truth.Checkpoint("held");
        Truth.Note("living", objects.Select(weak => Truth.AddressOf(weak.Target)).ToArray());
    }
}

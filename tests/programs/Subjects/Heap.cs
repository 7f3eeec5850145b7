// Builds a chain of objects, and says where each was before and after a compacting collection.
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.ConstrainedExecution;
using System.Runtime.InteropServices;

namespace Subjects;

static class Heap
{
    // More than the runtime reports in one batch of ranges.
    const int Count = 600;

    sealed class Node(string label, Node? next)
    {
        public readonly string Label = label;
        public readonly Node? Next = next;
    }

    sealed class Ordinary
    {
        ~Ordinary() => Interlocked.Increment(ref finalized);
    }

    sealed class Critical : CriticalFinalizerObject
    {
        ~Critical() => Interlocked.Increment(ref finalized);
    }

    static int finalized;

    static void Run()
    {
        Array grid = Array.CreateInstance(typeof(short), [2, 3], [5, -1]);
        grid.SetValue((short)1234, 5, -1);
        Truth.Checkpoint("watch", Truth.IdOf(typeof(Node)), Truth.IdOf(grid.GetType()));
        Truth.Note("classes", new { node = Truth.IdOf(typeof(Node)), ordinary = Truth.IdOf(typeof(Ordinary)), critical = Truth.IdOf(typeof(Critical)) });
        GC.Collect();
        Compact();
        GC.KeepAlive(grid);

        Abandon();
        GC.Collect(1);
        GC.WaitForPendingFinalizers();
        Truth.Note("finalized", finalized);

        int before = GC.CollectionCount(2);
        Truth.Checkpoint("force");
        Truth.Note("forced", GC.CollectionCount(2) - before);
        GC.Collect(0);

        const string Literal = "frozen ü";
        Truth.Note("frozen", new { text = Literal, address = Truth.AddressOf(Literal), generation = GC.GetGeneration(Literal) });
        Truth.Checkpoint("frozen", Truth.AddressOf(Literal), Truth.IdOf(typeof(Heap).Module));
        Truth.Note("collections", new[] { 0, 1, 2 }.Select(GC.CollectionCount));
    }

    static void Compact()
    {
        var nodes = new Node[Count];
        var large = new byte[1 << 20];
        long[] before = new long[Count], after = new long[Count];
        long size = 0;
        for (int i = 0; i < Count; i++)
        {
            string label = $"nöde {i}";
            long allocated = GC.GetAllocatedBytesForCurrentThread();
            nodes[i] = new Node(label, i > 0 ? nodes[i - 1] : null);
            size = GC.GetAllocatedBytesForCurrentThread() - allocated;
            GC.KeepAlive(new byte[100]);
        }
        Node onStack = nodes[0];
        GCHandle strong = GCHandle.Alloc(nodes[1]), weak = GCHandle.Alloc(nodes[2], GCHandleType.Weak);
        GCHandle pinned = GCHandle.Alloc(large, GCHandleType.Pinned);
        var table = new ConditionalWeakTable<Node, Node> { { nodes[3], nodes[4] } };

        Truth.Checkpoint("record", 1);
        Locate(nodes, before);
        GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
        Locate(nodes, after);
        Truth.Checkpoint("record", 0);
        Truth.Checkpoint("walk");

        Truth.Note("heap", new
        {
            before,
            after,
            size,
            labels = nodes.Select(node => node.Label),
            label_addresses = nodes.Select(node => Truth.AddressOf(node.Label)),
            generations = nodes.Select(node => GC.GetGeneration(node)),
            large = Truth.AddressOf(large),
            handles = new[] { strong, weak, pinned }.Select(handle => (long)GCHandle.ToIntPtr(handle) & ~1),
            function = Truth.IdOf(MethodBase.GetCurrentMethod()!),
        });
        GC.KeepAlive(onStack);
        GC.KeepAlive(table);
    }

    static void Locate(Node[] nodes, long[] addresses)
    {
        for (int i = 0; i < Count; i++)
        {
            addresses[i] = Truth.AddressOf(nodes[i]);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Abandon() => GC.KeepAlive(new object[] { new Ordinary(), new Critical() });
}

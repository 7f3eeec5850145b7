// A lock convoy: the one lock is held all through a slow write.
namespace SlowService;

static class Inventory
{
    static readonly Dictionary<int, int> reserved = [];

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Reserve(int item)
    {
        lock (reserved)
        {
            reserved[item] = reserved.GetValueOrDefault(item) + 1;
            WriteJournal();
            return reserved[item];
        }
    }

    static void WriteJournal() => Thread.Sleep(20);
}

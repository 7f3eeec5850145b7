// An assembly that the scenarios load into a collectible context, run and unload.
using System.Runtime.CompilerServices;

namespace Plugin;

public static class Entry
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static long SumBelow(int limit)
    {
        long sum = 0;
        for (int i = 0; i < limit; i++)
        {
            sum += i;
        }
        return sum;
    }
}

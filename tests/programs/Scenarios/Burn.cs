// Uses CPU in user code. Callers add to the result, since a tail call would take their frame off the stack.
using System.Runtime.CompilerServices;

namespace Scenarios;

public static class Burn
{
    // By the thread's CPU clock, so that a busy machine gives as many samples as an idle one.
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static long Milliseconds(int count)
    {
        long end = Clocks.ThreadCpuNs() + count * Clocks.Millisecond;
        long sum = 0;
        while (Clocks.ThreadCpuNs() < end)
        {
            sum += Steps(200_000);
        }
        return sum;
    }

    // A step takes a nanosecond or two.
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static long Steps(int count)
    {
        long state = count;
        for (int i = 0; i < count; i++)
        {
            state = (state * 6364136223846793005 + 1) ^ (state >> 29);
        }
        return state;
    }
}

// Faults in the first instruction of a line, so that the byte before it is another line's.
using System.Runtime.CompilerServices;

namespace Symptoms;

sealed class Faulting
{
    int count;

    public static object Run()
    {
        try
        {
            return Count(new(), null!);
        }
        catch (NullReferenceException)
        {
            return "faulted";
        }
    }

    [MethodImpl((MethodImplOptions)512 | MethodImplOptions.NoInlining)]
    static int Count(Faulting present, Faulting absent)
    {
        present.count = 1;
        absent.count = 2;
        return present.count;
    }
}

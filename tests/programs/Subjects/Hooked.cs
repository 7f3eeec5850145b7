// The methods that the profilers with hooks choose.
using System.Runtime.CompilerServices;

namespace Subjects;

class Hooked
{
    public static T Echo<T>(T value) => value;

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public static T EchoOptimized<T>(T value) => value;

    // More of both kinds than there are registers.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public static double[] Many(long a, double b, long c, double d, long e, double f, long g, double h, long i,
        double j, long k, double l, long m, double n, long o, double p, double q, double r) =>
        [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r];

    public void Instance(byte[] array, ref int number) { }

    public static Type Shared<T>() => typeof(T);

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public static double Jump(int whole, double part) => Land(whole + 1, part / 2);

    public static double Land(int whole, double part) => whole + part;

    public static void Small() { }
    public static void Declined() { }
    public static void InCopy() { }
    public static int BreaksFilter() => 1;
    public static int BreaksHooks() => 2;

    // A long loop makes the runtime compile it again, and change to the new code in the middle of the call.
    public static void Counted(ref int calls, int spins = 0)
    {
        while (spins > 0) --spins;
        Interlocked.Increment(ref calls);
    }

    public static void Catches()
    {
        try
        {
            Cleans();
        }
        catch (InvalidOperationException) when (InFilter())
        {
            InCatch();
        }
    }

    static void Cleans()
    {
        try
        {
            Throws();
        }
        finally
        {
            InFinally();
        }
    }

    static void Throws() => throw new InvalidOperationException();
    static bool InFilter() => true;
    static void InFinally() { }
    static void InCatch() { }

    // The runtime's own code catches what a static constructor throws.
    public static void Initializes()
    {
        try
        {
            RuntimeHelpers.RunClassConstructor(typeof(Unusable).TypeHandle);
        }
        catch (TypeInitializationException)
        {
            InCatch();
        }
    }

    public static void Walk(Random random)
    {
        try
        {
            Wander(random, 2);
        }
        catch (InvalidOperationException)
        {
            Truth.Checkpoint("depth", 1);
        }
    }

    // Recurs and throws from its body and from its handlers. `depth` counts the hooked calls on the stack.
    static void Wander(Random random, int depth)
    {
        try
        {
            Steps.Take(random, depth, Wander);
        }
        catch (InvalidOperationException) when (random.Next(2) == 0)
        {
            Steps.Take(random, depth, Wander);
            if (random.Next(3) == 0) throw;
        }
        finally
        {
            Steps.Take(random, depth, Wander);
        }
    }

    public static void ThrowsFromInitializer() => Throws();
}

static class Unusable
{
    static Unusable() => Hooked.ThrowsFromInitializer();
}

static class Steps
{
    public static void Take(Random random, int depth, Action<Random, int> deeper)
    {
        Truth.Checkpoint("depth", depth);
        if (depth < 6 && random.Next(2) == 0) deeper(random, depth + 1);
        if (random.Next(3) == 0) throw new InvalidOperationException();
    }
}

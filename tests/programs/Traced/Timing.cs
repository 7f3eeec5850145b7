// Methods that measure their own time.
using System.Diagnostics;
using System.Runtime.CompilerServices;
using static Traced.Counter;

namespace Traced;

static class Timing
{
    static double busy, asleep, recursing;

    public static object Run()
    {
        busy = asleep = recursing = 0;
        for (int round = 0; round < 10; round++)
        {
            Busy();
            Asleep();
        }
        Recursing(5);
        return new { busy, asleep, recursing };
    }

    static void Busy() => busy += Spin(20);

    static void Asleep()
    {
        long start = Stopwatch.GetTimestamp();
        Thread.Sleep(10);
        asleep += Stopwatch.GetElapsedTime(start).TotalMilliseconds;
    }

    static void Recursing(int depth)
    {
        recursing += Spin(30);
        if (depth > 1) Recursing(depth - 1);
    }
}

// Stays in one call until its input ends.
static class Waiting
{
    public static object Run() => Outer();

    static int Outer() => Inner() + 1;

    static int Inner()
    {
        Console.WriteLine("waiting");
        return Console.In.ReadToEnd().Length;
    }
}

// Every call of Left and Right has a path of its own.
static class Branching
{
    public static object Run() => new { sum = Left(12), counts = Take() };

    static int Left(int depth)
    {
        Count();
        return depth == 0 ? 1 : Left(depth - 1) + Right(depth - 1);
    }

    static int Right(int depth)
    {
        Count();
        return depth == 0 ? 2 : Left(depth - 1) + Right(depth - 1);
    }
}

// Nanoseconds for a call of an almost empty method, in the fastest of many batches.
static class Calling
{
    const int Batch = 200_000;

    public static object Run()
    {
        double least = double.MaxValue, seconds = Counter.SecondsOfCalls();
        for (var watch = Stopwatch.StartNew(); watch.Elapsed.TotalSeconds < seconds;)
        {
            long start = Stopwatch.GetTimestamp();
            Loop();
            least = Math.Min(least, (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency / Batch);
        }
        return least;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Loop()
    {
        int sum = 0;
        for (int call = 0; call < Batch; call++) sum += Empty(call);
        return sum;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Empty(int number) => number & 1;
}

static class CallingTogether
{
    public static object Run() =>
        Task.WhenAll(Enumerable.Range(0, 2).Select(_ => Task.Factory.StartNew(Calling.Run, TaskCreationOptions.LongRunning)))
            .Result.Average(least => (double)least);
}

// Methods of every shape, each of which counts its own calls. No two have one name.
using System.Diagnostics;
using System.Runtime.CompilerServices;
using static Traced.Counter;

namespace Traced;

static class Shapes
{
    public static object Run()
    {
        long sum = Recurse(12) + Pong(9) + Returns() + Generics() + Enumerate() + Awaits().Result;
        for (int round = 0; round < 20; round++)
        {
            sum += Catch(round) + Filter(round) + Finally(round) + Switch(round) + LoopFirst(round, true) + OnStack(round + 1);
            sum += new Derived(round).Value + new Pair(round).Second;
            Synchronized();
            AfterThrow();
        }
        sum += Threads() + Tiers();
        return new { sum, lines = Lines(), counts = Take() };
    }

    static int Recurse(int n)
    {
        Count();
        return n < 2 ? n : Recurse(n - 1) + Recurse(n - 2);
    }

    static int Ping(int n)
    {
        Count();
        return n == 0 ? 0 : Pong(n - 1);
    }

    static int Pong(int n)
    {
        Count();
        return n == 0 ? 1 : Ping(n - 1);
    }

    static int Throw(int depth)
    {
        Count();
        return depth == 0 ? throw new InvalidOperationException() : Throw(depth - 1) + 1;
    }

    static int Catch(int round)
    {
        Count();
        try
        {
            return Throw(round % 5);
        }
        catch (InvalidOperationException)
        {
            return InCatch();
        }
    }

    static int InCatch()
    {
        Count();
        return 1;
    }

    static void AfterThrow() => Count();

    static int Filter(int round)
    {
        Count();
        try
        {
            return Throw(2);
        }
        catch (Exception) when (InFilter(round))
        {
            return 2;
        }
        catch (Exception)
        {
            return 3;
        }
    }

    static bool InFilter(int round)
    {
        Count();
#if MONO
        // Mono does not swallow what a filter throws.
        return round % 2 == 0;
#else
        return round % 3 == 0 ? throw new FormatException() : round % 2 == 0;
#endif
    }

    static int Finally(int round)
    {
        Count();
        try
        {
            try
            {
                if (round % 2 == 0) return 4;
                return Throw(3);
            }
            finally
            {
                InFinally();
            }
        }
        catch (InvalidOperationException)
        {
            return 5;
        }
    }

    static void InFinally() => Count();

    static int Switch(int round)
    {
        Count();
        switch (round % 6)
        {
            case 0: return 7;
            case 1: return round;
            case 2: break;
            case 3: return -round;
            case 4: goto case 1;
        }
        return 0;
    }

    static int LoopFirst(int left, bool isFirst)
    {
        do
        {
            if (isFirst) Count();
            isFirst = false;
        }
        while (--left > 0);
        return left;
    }

    static int OnStack(int size)
    {
        Count();
        Span<int> numbers = stackalloc int[size];
        numbers.Fill(size);
        return numbers[^1];
    }

    [MethodImpl(MethodImplOptions.Synchronized)]
    static void Synchronized() => Count();

    record struct Wide(long A, double B, string C, long D);

    static readonly int[] Slots = new int[4];

    static ref int ByRef(int index)
    {
        Count();
        return ref Slots[index];
    }

    static Wide ByValue(long seed)
    {
        Count();
        return new(seed, 0.5, "abc", -seed);
    }

    static ReadOnlySpan<char> AsSpan(string text)
    {
        Count();
        return text.AsSpan(1);
    }

    static double Fraction(float part)
    {
        Count();
        return part / 8;
    }

    static long Returns()
    {
        Count();
        ByRef(2) = 40;
        Wide wide = ByValue(6);
        return ByRef(2) + wide.A * wide.C.Length - wide.D + AsSpan("abcd").Length + (long)(Fraction(20) * 100 * wide.B);
    }

    sealed class Box<T>
    {
        public TOther Convert<TOther>(T item, Func<T, TOther> convert)
        {
            Count();
            return convert(item);
        }
    }

    static T Echo<T>(T item)
    {
        Count();
        return item;
    }

    static long Generics()
    {
        Count();
        return Echo(1) + Echo(2L) + Echo("abc").Length + Echo(new Wide { A = 4 }).A + Echo(Slots).Length
            + new Box<int>().Convert(7, Convert.ToString)!.Length + new Box<string>().Convert("8", long.Parse);
    }

    class Base
    {
        protected Base(int value)
        {
            Count("Base..ctor");
            Value = value;
        }

        public int Value { get; }
    }

    sealed class Derived : Base
    {
        public Derived(int value) : base(value * 2) => Count("Derived..ctor");
    }

    readonly struct Pair
    {
        public readonly int Second;

        public Pair(int first)
        {
            Count("Pair..ctor");
            Second = first + 1;
        }
    }

    static IEnumerable<int> Numbers(int count)
    {
        Count();
        for (int number = 0; number < count; number++) yield return InIterator(number);
    }

    static int InIterator(int number)
    {
        Count();
        return number;
    }

    static int Enumerate()
    {
        Count();
        return Numbers(5).Sum() + Numbers(9).Take(2).Sum();
    }

    static async Task<int> StepAsync(int step)
    {
        Count();
        await Task.Yield();
        if (step == 2) throw new TimeoutException();
        await Task.Delay(1);
        return AfterAwait(step);
    }

    static int AfterAwait(int step)
    {
        Count();
        return step;
    }

    static async Task<int> Awaits()
    {
        Count();
        int sum = 0;
        for (int step = 0; step < 5; step++)
        {
            try
            {
                sum += await StepAsync(step);
            }
            catch (TimeoutException)
            {
                sum += 100;
            }
        }
        return sum;
    }

    static int OnThread(int number)
    {
        Count();
        return number & 1;
    }

    static int Threads()
    {
        Count();
        int sum = 0;
        Thread[] threads = [.. Enumerable.Range(0, 24).Select(number => new Thread(() =>
        {
            for (int call = 0; call < 2000; call++) Interlocked.Add(ref sum, OnThread(call));
            GC.Collect(0);
        })
        { Name = $"counter {number}" })];
        foreach (Thread thread in threads) thread.Start();
        foreach (Thread thread in threads) thread.Join();
        return sum;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static int Inlined(int number)
    {
        Count();
        return number & 3;
    }

    // Long enough to be replaced in mid-loop, with pauses in which its callee moves up the tiers.
    static int Tiers()
    {
        Count();
        int sum = 0;
        for (int call = 0; call < 400_000; call++)
        {
            sum += Inlined(call);
            if (call % 100_000 == 50) Thread.Sleep(120);
        }
        return sum;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int FailAt(out int line)
    {
        Count();
        line = Line() + 1;
        throw new ArithmeticException();
    }

    static int Line([CallerLineNumber] int line = 0) => line;

    // Each pair is the true line and the one in the stack trace. Optimised code keeps no exact lines, traced or not.
    [MethodImpl(MethodImplOptions.NoOptimization)]
    static int[][] Lines()
    {
        int inner = 0, outer = 0;
        try
        {
            outer = Line() + 1;
            FailAt(out inner);
            return [];
        }
        catch (ArithmeticException failure)
        {
            var trace = new StackTrace(failure, fNeedFileInfo: true);
            return [[inner, trace.GetFrame(0)!.GetFileLineNumber()], [outer, trace.GetFrame(1)!.GetFileLineNumber()]];
        }
    }
}

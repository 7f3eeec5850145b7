// Work for each profiler of examples/. They print on standard error, so marks go there too.
using System.Diagnostics;
using System.Reflection.Emit;
using System.Runtime;
using System.Runtime.CompilerServices;

namespace Subjects;

static class JitExample
{
    static void Run()
    {
        Mark();
        new Shelf<int>().Put(1, "label");
        var made = new DynamicMethod("MadeAtRunTime", typeof(void), Type.EmptyTypes);
        made.GetILGenerator().Emit(OpCodes.Ret);
        made.CreateDelegate<Action>()();
        Truth.Note("compiled", Mark());
    }

    static long Mark()
    {
        Console.Error.WriteLine("mark");
        return JitInfo.GetCompiledMethodCount();
    }

    class Shelf<T>
    {
        [MethodImpl(MethodImplOptions.NoInlining)]
        public void Put(T item, string label) { }
    }
}

static class ExceptionExample
{
    static void Run()
    {
        Truth.AwaitAttach();
        try
        {
            Translate(7);
        }
        catch (TimeoutException)
        {
        }
    }

    static void Translate(int code)
    {
        try
        {
            Refuse();
        }
        catch (Refusal<int>)
        {
            throw new TimeoutException();
        }
    }

    static void Refuse() => throw new Refusal<int>();

    class Refusal<T> : Exception;
}

static class AllocationExample
{
    const int Threads = 4, Each = 5000;

    static object? kept;

    static void Run()
    {
        long bytes = 0;
        Parallel.For(0, Threads, _ => Interlocked.Add(ref bytes, Allocate()));
        Truth.Note("parcels", new[] { bytes, 2 * Threads * Each });
    }

    static long Allocate()
    {
        long bytes = 0;
        for (int i = 0; i < Each; i++)
        {
            if (i % 1000 == 0)
            {
                GC.Collect(0);
            }
            long before = GC.GetAllocatedBytesForCurrentThread();
            kept = new Parcel();
            kept = new Parcel[i % 4 * 100];
            bytes += GC.GetAllocatedBytesForCurrentThread() - before;
        }
        return bytes;
    }

    record Parcel(long Weight = 0, long Size = 0);
}

static class SnapshotExample
{
    static void Run()
    {
        new Thread(() => Descend(3)) { IsBackground = true }.Start();
        Truth.AwaitAttach();
    }

    static void Descend(int depth)
    {
        if (depth > 0)
        {
            Descend(depth - 1);
        }
        Truth.Note("stack", new StackTrace().GetFrames().Select(frame => frame.GetMethod()!.Name));
        Thread.Sleep(Timeout.Infinite);
    }
}

static class InjectionExample
{
    static int calls;

    static void Run()
    {
        Truth.AwaitAttach();
        Truth.Note("fibonacci", new[] { Fibonacci(6), calls });
    }

    static int Fibonacci(int n)
    {
        calls++;
        return n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2);
    }
}

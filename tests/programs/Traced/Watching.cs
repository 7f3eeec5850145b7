// Many calls to watch: some slow or failing, some amid collections, and some to time.
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static Traced.Counter;

namespace Traced;

static class Orders
{
    public static object Run()
    {
        Dictionary<string, double> slow = [];
        for (int order = 0; order < 2000; order++)
        {
            try
            {
                Place(order, slow);
            }
            catch (TimeoutException)
            {
            }
        }
        return slow;
    }

    static int Place(int order, Dictionary<string, double> slow)
    {
        int doubled = order;
        doubled *= 2;
        if (order % 500 == 100) slow[$"{order}"] = Spin(120);
        if (order is 600 or 700) throw new TimeoutException($"order {order}");
        return doubled + doubled % 2;
    }
}

static class Unhandled
{
    public static object Run()
    {
        var doomed = new Thread(() => Fail("for good"));
        doomed.Start();
        doomed.Join();
        return Console.In.ReadToEnd();
    }

    static int Fail(string reason) => throw new InvalidOperationException(reason);
}

// Places that hold no object, though their types say so.
static class Edges
{
    sealed class Guest;

    public static object Run()
    {
        for (int length = 1; length < 5; length++)
        {
            object[][] rows = [new string[length], new Guest[length], new object[length]];
            foreach (object[] row in rows) PastTheEnd(ref Beyond(row));
        }
        Guest[] guests = [new()];
        Within(ref guests[0]);
        Litter();
        return Same(42) + Unassigned(true);
    }

    static unsafe ref object Beyond(object[] row)
    {
#if MONO
#pragma warning disable CS8500
        return ref *(object*)Marshal.UnsafeAddrOfPinnedArrayElement(row, row.Length);
#else
        return ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(row), row.Length);
#endif
    }

    static void PastTheEnd(ref object nothing) { }

    static void Within(ref Guest guest) { }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static T Same<T>(T item) => item;

    static unsafe void Litter()
    {
        long* words = stackalloc long[512];
        for (int index = 0; index < 512; index++) words[index] = 0x1230;
    }

    [SkipLocalsInit]
    static int Unassigned(bool leavesEarly)
    {
        if (leavesEarly) return 0;
        (string Text, int Number) pair = ("a", 1);
        string text = pair.ToString();
        return text.Length + text[0];
    }
}

// Every value follows from the call's number. Other threads allocate and compact the heap throughout.
static class Moving
{
    sealed class Node(int number, Node? next)
    {
        public readonly int Number = number;
        public readonly string Text = $"n{number}";
        public readonly Node? Next = next;
        public Point At = new(number, number / 2.0);
    }

    static volatile bool isDone;

    public static object Run()
    {
        int calls = int.Parse(Environment.GetEnvironmentVariable("CALLS") ?? "3000"), before = GC.CollectionCount(0);
        isDone = false;
        var churn = new Thread(Churn);
        churn.Start();
        Parallel.For(0, 2, half =>
        {
            var watch = Stopwatch.StartNew();
            for (int number = half; number < calls; number += 2)
            {
                var node = new Node(number, new(number + 1, null));
                Check(number, node, ref node.At, new[] { number, -number }, [$"a{number}", $"b{number}"]);
                // No faster than a reader keeps up with, or the collections.
                while (number > Math.Min(watch.ElapsedMilliseconds * 15, (GC.CollectionCount(0) - before) * 100)) Thread.Sleep(1);
            }
        });
        isDone = true;
        churn.Join();
        return new { calls, collections = GC.CollectionCount(0) - before };
    }

    static void Churn()
    {
        var kept = new object[1000];
        for (int round = 0; !isDone; round++)
        {
            for (int index = round % 3; index < kept.Length; index += 3) kept[index] = new byte[index];
            GC.Collect(round % 50 == 0 ? GC.MaxGeneration : 0, GCCollectionMode.Forced, blocking: true, compacting: true);
            Thread.Sleep(1);
        }
    }

    static string Check(int number, Node node, ref Point at, Span<int> pair, List<string> texts)
    {
        string result = $"r{number}";
        at.X = -number;
        return result.Length > 0 ? result : node.Text;
    }
}

// Nanoseconds for a call with a number, a string and an object, in the fastest of many batches.
static class CallingWithValues
{
    public const int Batch = 50_000;

    public sealed record Customer(int Id, string Name, decimal Credit);

    public static object Run()
    {
        var customer = new Customer(7, "A. Customer", 12.5m);
        return Fastest(() =>
        {
            for (int call = 0; call < Batch; call++) Charge(call, "an order's reference", customer);
        });
    }

    public static double Fastest(Action batch)
    {
        double least = double.MaxValue, seconds = Counter.SecondsOfCalls();
        for (var watch = Stopwatch.StartNew(); watch.Elapsed.TotalSeconds < seconds;)
        {
            long start = Stopwatch.GetTimestamp();
            batch();
            least = Math.Min(least, (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency / Batch);
        }
        return least;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Charge(int amount, string reference, Customer customer) => amount & customer.Id;
}

// The same with a list of ten objects, and a span of the heap.
static class CallingWithLargeValues
{
    public static object Run()
    {
        List<CallingWithValues.Customer> customers = [.. Enumerable.Range(0, 10).Select(id => new CallingWithValues.Customer(id, $"Customer {id}", id))];
        byte[] body = new byte[4096];
        return CallingWithValues.Fastest(() =>
        {
            for (int call = 0; call < CallingWithValues.Batch; call++) Charge(customers, body);
        });
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Charge(List<CallingWithValues.Customer> customers, Span<byte> body) => customers.Count & body.Length;
}

// Many calls to watch: some slow or failing, some amid collections, and some to time.
using System.Diagnostics;
using System.Runtime.CompilerServices;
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
        int calls = int.Parse(Environment.GetEnvironmentVariable("CALLS") ?? "20000"), before = GC.CollectionCount(0);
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
                // No faster than a reader keeps up with.
                while (number > watch.ElapsedMilliseconds * 40) Thread.Sleep(1);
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
    const int Batch = 50_000;

    sealed record Customer(int Id, string Name, decimal Credit);

    public static object Run()
    {
        var customer = new Customer(7, "A. Customer", 12.5m);
        double least = double.MaxValue;
        for (var watch = Stopwatch.StartNew(); watch.Elapsed.TotalSeconds < 1;)
        {
            long start = Stopwatch.GetTimestamp();
            for (int call = 0; call < Batch; call++) Charge(call, "an order's reference", customer);
            least = Math.Min(least, (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency / Batch);
        }
        return least;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Charge(int amount, string reference, Customer customer) => amount & customer.Id;
}

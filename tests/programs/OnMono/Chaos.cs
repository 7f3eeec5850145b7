// Does at once all that takes code or threads away, and checks its own results.
using System.Diagnostics;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using Scenarios;

namespace Traced;

static class Chaos
{
    public static object Run()
    {
        Func<int, bool>[] kinds = [Domains, DynamicMethods, Faults, Threads, Garbage];
        var rounds = kinds.ToDictionary(kind => kind.Method.Name, _ => new StrongBox<int>());
        int wrong = 0;
        var watch = Stopwatch.StartNew();
        Thread[] threads = [.. kinds.Select(kind => Phases.Started(() =>
        {
            StrongBox<int> done = rounds[kind.Method.Name];
            while (done.Value < 3 || watch.Elapsed.TotalSeconds < Phases.Seconds)
            {
                if (!kind(done.Value++)) Interlocked.Increment(ref wrong);
            }
        }))];
        foreach (Thread thread in threads) thread.Join();
        return new { wrong, rounds = rounds.ToDictionary(entry => entry.Key, entry => entry.Value.Value) };
    }

    public static Func<int, long> Calling(string name, MethodInfo callee)
    {
        var method = new DynamicMethod(name, typeof(long), [typeof(int)], typeof(Chaos).Module);
        ILGenerator il = method.GetILGenerator();
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Call, callee);
        il.Emit(OpCodes.Ret);
        return method.CreateDelegate<Func<int, long>>();
    }

    sealed class Guest : MarshalByRefObject
    {
        public long InDomain(List<int> numbers) => Burn.Milliseconds(10) * 0 + numbers.Count;
    }

    static bool Domains(int round)
    {
        AppDomain domain = AppDomain.CreateDomain($"guest {round}");
        var guest = (Guest)domain.CreateInstanceAndUnwrap(typeof(Guest).Assembly.FullName, typeof(Guest).FullName);
        long count = guest.InDomain([round, round]);
        AppDomain.Unload(domain);
        return count == 2;
    }

    public static long Even(int steps) => Burn.Steps(steps) & 0;

    public static long Odd(int steps) => Burn.Steps(steps) & 0 | 1;

    // Each is freed, and the next takes its address.
    static bool DynamicMethods(int round)
    {
        string callee = round % 2 == 0 ? nameof(Even) : nameof(Odd);
        long result = Calling($"calls {callee}", typeof(Chaos).GetMethod(callee)!)(2_000_000);
        GC.Collect();
        GC.WaitForPendingFinalizers();
        return result == round % 2;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int LengthOf(string? text) => text!.Length;

    static bool Faults(int round)
    {
        try
        {
            return LengthOf(round % 2 == 0 ? null : "a") == round % 2;
        }
        catch (NullReferenceException)
        {
            return round % 2 == 0;
        }
    }

    static bool Threads(int round)
    {
        long result = 1;
        Phases.Started(() => result = Even(100_000)).Join();
        return result == 0;
    }

    static bool Garbage(int round) => Enumerable.Range(0, 2000).Select(number => $"{number + round}").ToList()[7] == $"{round + 7}";
}

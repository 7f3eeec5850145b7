// Waits, compilations and objects whose end no event tells of.
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using Scenarios;

namespace Symptoms;

// Gives up a wait for a lock that is never released, and then sleeps for much longer.
static class GivingUp
{
    public static object Run()
    {
        // The program is built for .NET 8, which lacks the type.
        Type type = Type.GetType("System.Threading.Lock", throwOnError: true)!;
        object gate = Activator.CreateInstance(type)!;
        type.GetMethod("Enter", Type.EmptyTypes)!.Invoke(gate, null);
        var enter = (Func<int, bool>)type.GetMethod("TryEnter", [typeof(int)])!.CreateDelegate(typeof(Func<int, bool>), gate);
        long waited_ns = 0;
        var thread = new Thread(() =>
        {
            waited_ns = Try(enter);
            Thread.Sleep(900);
        });
        thread.Start();
        thread.Join();
        return new { waited_ns };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Try(Func<int, bool> enter)
    {
        long start = Clocks.MonotonicNs();
        return enter(900) ? 0 : Clocks.MonotonicNs() - start;
    }
}

// Calls a method that cannot be compiled, sleeps, and then has another compiled.
static class FailingToCompile
{
    public static object Run()
    {
        var invalid = new DynamicMethod("Invalid", null, null);
        invalid.GetILGenerator().Emit(OpCodes.Pop);
        invalid.GetILGenerator().Emit(OpCodes.Ret);
        try
        {
            invalid.Invoke(null, null);
        }
        catch (Exception error) when (error.GetBaseException() is InvalidProgramException)
        {
            Thread.Sleep(1000);
            return new Counts();
        }
        throw new InvalidOperationException("It was compiled.");
    }
}

#if MONO
// Mono runs the initialiser while it compiles the method that reads the field.
static class SlowToInitialise
{
    static class Slow
    {
        public static readonly long Value = Sleep();
    }

    public static object Run()
    {
        Thread.Sleep(1);
        return Read();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Read() => Slow.Value;

    static long Sleep()
    {
        Thread.Sleep(1500);
        return 1;
    }
}

// Keeps objects in a domain that it unloads, and then takes as many weak handles, whose numbers Mono uses again.
static class UnloadedDomain
{
    static readonly List<byte[]> kept = [];

    public static object Run()
    {
        AppDomain domain = AppDomain.CreateDomain("plugin");
        domain.DoCallBack(KeepInPlugin);
        AppDomain.Unload(domain);
        WeakReference[] references = [.. Enumerable.Range(0, 5000).Select(_ => new WeakReference(kept))];
        GC.Collect();
        Thread.Sleep(300);
        return references.Count(reference => reference.Target != kept);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void KeepInPlugin()
    {
        for (int i = 0; i < 40; i++) kept.Add(new byte[1 << 20]);
    }
}
#endif

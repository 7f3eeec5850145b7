// Has methods compiled, inlined, found precompiled, compiled again, emitted and collected.
using System.Diagnostics;
using System.Globalization;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime;
using System.Runtime.CompilerServices;

namespace Subjects;

static class Compiling
{
    static class Shelf<T>
    {
        public static void Put<TItem, TCount>() { }
    }

    static void Run()
    {
        MethodInfo cached = typeof(ISOWeek).GetMethod("GetYearStart")!, refused = typeof(ISOWeek).GetMethod("GetWeeksInYear")!;
        Truth.Checkpoint("watch", IdOf("NotInlined"), Truth.IdOf(cached), Truth.IdOf(refused), IdOf("Hot"));
        Counts();
        long[] before = Counts();

        Truth.Note("frames", Inliner());
        Truth.Note("inlining", new[] { IdOf("Inliner"), IdOf("NotInlined") });
        Truth.Note("cached", new { id = Truth.IdOf(cached), compiled = CompiledFor(cached) });
        Truth.Note("cached", new { id = Truth.IdOf(refused), compiled = CompiledFor(refused) });
        Emit();
        Truth.CollectUntil("is unloaded");
        Truth.Note("counts", Counts().Zip(before, (now, then) => now - then));

        while (Truth.Ask("tiers") < 2)
        {
            Hot(1);
            Thread.Sleep(1);
        }
        // The runtime publishes code only after it has reported it.
        while (Hot(0) == 0)
        {
            Thread.Sleep(1);
        }
        Truth.Checkpoint("code", IdOf("Hot"));
        Truth.Note("sites", Sites());
        Truth.Checkpoint("code", IdOf("Sites"));

        Describe(Method("Hot"));
        Describe(typeof(Shelf<int>).GetMethod("Put")!.MakeGenericMethod(typeof(long), typeof(byte)));
    }

    static MethodInfo Method(string name) => typeof(Compiling).GetMethod(name, BindingFlags.Static | BindingFlags.NonPublic)!;

    static long IdOf(string name) => Truth.IdOf(Method(name));

    static long[] Counts() => [Truth.Ask("started"), Truth.Ask("finished"), JitInfo.GetCompiledMethodCount(currentThread: true)];

    static long CompiledFor(MethodInfo method)
    {
        long before = JitInfo.GetCompiledMethodCount(currentThread: true);
        RuntimeHelpers.PrepareMethod(method.MethodHandle);
        return JitInfo.GetCompiledMethodCount(currentThread: true) - before;
    }

    static void Describe(MethodInfo method)
    {
        Truth.Note("function", new
        {
            id = Truth.IdOf(method),
            name = method.Name,
            info = new object[] { Truth.IdOf(method.DeclaringType), Truth.IdOf(method.Module), method.MetadataToken, method.GetGenericArguments().Select(Truth.IdOf) },
        });
        Truth.Checkpoint("function", Truth.IdOf(method));
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining)]
    static string[] Inliner() => [Inlined(), NotInlined()];

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static string Inlined() => Caller().GetMethod()!.Name;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static string NotInlined() => Caller().GetMethod()!.Name;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static StackFrame Caller() => new(1);

    // With 0, says whether this is the optimised tier, which inlines.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Hot(int number) => number != 0 ? number * 3 : Inlined() == nameof(Hot) ? 1 : 0;

    static IEnumerable<int[]> Sites()
    {
        var frames = new List<StackFrame>();
        frames.Add(Caller());
        frames.Add(Caller());
        frames.Add(Caller());
        frames.Add(Caller());
        frames.Add(Caller());
        return frames.Select(frame => new[] { frame.GetILOffset(), frame.GetNativeOffset() });
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Emit()
    {
        var method = new DynamicMethod("Emitted ü" + new string('x', 300), typeof(long), [typeof(int)], typeof(Compiling).Module);
        ILGenerator il = method.GetILGenerator();
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Conv_I8);
        il.Emit(OpCodes.Ret);
        method.CreateDelegate<Func<int, long>>()(1);
        Truth.Note("dynamic", new { name = method.Name, module = Truth.IdOf(method.Module) });
    }
}

// Uses CPU under every kind of method that is hard to name.
using System.Linq.Expressions;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Text.Json.Nodes;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Scenarios;

static class Names
{
    // Several ticks of the slowest kernel clock.
    public const int Each = 30;

    static readonly MethodInfo BurnMethod = typeof(Burn).GetMethod(nameof(Burn.Milliseconds))!;

    public static JsonObject Run(Session session)
    {
        // Made before an attach, whereas the rounds make theirs after it.
        Func<long> early = MakeDynamicMethod("EarlyDynamicMethod");
        int unloaded = 0;
        int rounds = 0;
        session.Begin();
        do
        {
            RunCompiledKinds();
            early();
            MakeDynamicMethod("LateDynamicMethod")();
            MakeExpression()();
            MakeEmittedMethod()();
            Repeat(() => Framework.TestPrime());
            unloaded += PluginHost.RunAndUnload(sumBelow => Repeat(() => sumBelow(1_000_000))) ? 1 : 0;
            rounds++;
        }
        while (session.Going);
        return new() { ["rounds"] = rounds, ["unloaded"] = unloaded };
    }

    static void RunCompiledKinds()
    {
        var cart = new Cart();
        cart.Add(1);
        cart.Add("one", 1.0);
        cart.Fill([1], out _);
        cart.Total();
        cart.Discount();
        cart.SaveAsync().Wait();
        cart.SaveAsync(1).Wait();
        _ = cart.Lines().Count();
        _ = cart.Weight;
        cart.ConvertValue(1);
        cart.ConvertShared("one");
        new Cart.Line().Price();
        new ValueBox<int>().Put(1);
        new SharedBox<string>().Put("one");
        new SharedBox<string>.Lid().Close("one");
    }

    static void Repeat(Action work)
    {
        long end = Clocks.ThreadCpuNs() + Each * Clocks.Millisecond;
        while (Clocks.ThreadCpuNs() < end)
        {
            work();
        }
    }

    static Func<long> MakeDynamicMethod(string name)
    {
        var method = new DynamicMethod(name, typeof(long), []);
        EmitBurn(method.GetILGenerator());
        return method.CreateDelegate<Func<long>>();
    }

    static Func<long> MakeExpression()
    {
        Expression burn = Expression.Call(BurnMethod, Expression.Constant(Each));
        Expression body = Expression.Add(burn, Expression.Constant(1L));
        return Expression.Lambda<Func<long>>(body, "CompiledExpression", []).Compile();
    }

    static Func<long> MakeEmittedMethod()
    {
        var assembly = AssemblyBuilder.DefineDynamicAssembly(new AssemblyName("Emitted"), AssemblyBuilderAccess.Run);
        TypeBuilder type = assembly.DefineDynamicModule("Emitted").DefineType("Emitted.Robot", TypeAttributes.Public);
        var method = type.DefineMethod("Walk", MethodAttributes.Public | MethodAttributes.Static, typeof(long), []);
        EmitBurn(method.GetILGenerator());
        return type.CreateType().GetMethod("Walk")!.CreateDelegate<Func<long>>();
    }

    static void EmitBurn(ILGenerator code)
    {
        code.Emit(OpCodes.Ldc_I4, Each);
        code.Emit(OpCodes.Call, BurnMethod);
        code.Emit(OpCodes.Ldc_I8, 1L);
        code.Emit(OpCodes.Add);
        code.Emit(OpCodes.Ret);
    }
}

sealed class Cart
{
    readonly long seed;

    [MethodImpl(NoInlining)]
    public Cart() => seed = Burn.Milliseconds(Names.Each);

    public long Weight
    {
        [MethodImpl(NoInlining)]
        get => Burn.Milliseconds(Names.Each) + seed;
    }

    [MethodImpl(NoInlining)]
    public long Add(int count) => Burn.Milliseconds(Names.Each) + count;

    [MethodImpl(NoInlining)]
    public long Add(string name, double count) => Burn.Milliseconds(Names.Each) + name.Length + (long)count;

    [MethodImpl(NoInlining)]
    public void Fill(int[] counts, out long total) => total = Burn.Milliseconds(Names.Each) + counts[0];

    [MethodImpl(NoInlining)]
    public long ConvertValue<T>(T item) where T : struct => Burn.Milliseconds(Names.Each) + item.GetHashCode();

    [MethodImpl(NoInlining)]
    public long ConvertShared<T>(T item) where T : class => Burn.Milliseconds(Names.Each) + item.GetHashCode();

    public long Total() =>
        new[] { new Line() }.Sum([MethodImpl(NoInlining)] (line) => Burn.Milliseconds(Names.Each) + seed);

    public long Discount()
    {
        return Percent(10) + 1;

        [MethodImpl(NoInlining)]
        static long Percent(int rate) => Burn.Milliseconds(Names.Each) + rate;
    }

    public async Task<long> SaveAsync()
    {
        await Task.Yield();
        return Burn.Milliseconds(Names.Each) + seed;
    }

    public async Task<long> SaveAsync(int attempts)
    {
        await Task.Yield();
        return Burn.Milliseconds(Names.Each) + attempts;
    }

    public IEnumerable<long> Lines()
    {
        yield return Burn.Milliseconds(Names.Each) + seed;
    }

    public sealed class Line
    {
        [MethodImpl(NoInlining)]
        public long Price() => Burn.Milliseconds(Names.Each) + 1;
    }
}

sealed class ValueBox<T> where T : struct
{
    [MethodImpl(NoInlining)]
    public long Put(T item) => Burn.Milliseconds(Names.Each) + item.GetHashCode();
}

sealed class SharedBox<T> where T : class
{
    [MethodImpl(NoInlining)]
    public long Put(T item) => Burn.Milliseconds(Names.Each) + item.GetHashCode();

    public sealed class Lid
    {
        [MethodImpl(NoInlining)]
        public long Close(T item) => Burn.Milliseconds(Names.Each) + item.GetHashCode();
    }
}

// Dynamic methods, an expression tree and a collectible assembly, which are made again in each run.
using System.Linq.Expressions;
using System.Reflection;
using System.Reflection.Emit;
using static Traced.Counter;

namespace Traced;

static class Emitted
{
    static readonly MethodInfo CountMethod = typeof(Counter).GetMethod(nameof(Count))!;

    public static object Run()
    {
        Func<int, Guid> guarded = Guarded();
        Func<int, int> tree = Tree(), raw = Raw(), tail = Tail();
        Action throwing = Throwing();
        List<object> results = [];
        for (int round = 0; round < 6; round++)
        {
            results.AddRange([guarded(round), tree(round), raw(round), tail(round)]);
            try
            {
                throwing();
            }
            catch (TimeoutException)
            {
                AfterThrow();
            }
        }
        return new { results, collectible = InCollectibleCopy(), counts = Take() };
    }

    static void AfterThrow() => Count();

    public static int Callee(int number)
    {
        Count();
        return number % 2 == 0 ? number : throw new FormatException();
    }

    static (DynamicMethod, ILGenerator) Counting(string name, Type? result, params Type[] parameters)
    {
        var method = new DynamicMethod(name, result, parameters, typeof(Emitted).Module);
        ILGenerator il = method.GetILGenerator();
        il.Emit(OpCodes.Ldstr, name);
        il.Emit(OpCodes.Call, CountMethod);
        return (method, il);
    }

    // A filter, a catch and a finally, and a struct for a result.
    static Func<int, Guid> Guarded()
    {
        var (method, il) = Counting("größer guarded", typeof(Guid), typeof(int));
        LocalBuilder result = il.DeclareLocal(typeof(Guid));
        il.BeginExceptionBlock();
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Call, typeof(Emitted).GetMethod(nameof(Callee))!);
        il.Emit(OpCodes.Pop);
        il.BeginExceptFilterBlock();
        il.Emit(OpCodes.Isinst, typeof(TimeoutException));
        il.Emit(OpCodes.Ldnull);
        il.Emit(OpCodes.Cgt_Un);
        il.BeginCatchBlock(null);
        il.Emit(OpCodes.Pop);
        il.BeginCatchBlock(typeof(FormatException));
        il.Emit(OpCodes.Pop);
        il.Emit(OpCodes.Ldstr, "00112233-4455-6677-8899-aabbccddeeff");
        il.Emit(OpCodes.Newobj, typeof(Guid).GetConstructor([typeof(string)])!);
        il.Emit(OpCodes.Stloc, result);
        il.BeginFinallyBlock();
        il.EndExceptionBlock();
        il.Emit(OpCodes.Ldloc, result);
        il.Emit(OpCodes.Ret);
        return method.CreateDelegate<Func<int, Guid>>();
    }

    static Action Throwing()
    {
        var (method, il) = Counting("throwing", null);
        il.ThrowException(typeof(TimeoutException));
        return method.CreateDelegate<Action>();
    }

    static Func<int, int> Tail()
    {
        var method = new DynamicMethod("tail", typeof(int), [typeof(int)]);
        ILGenerator il = method.GetILGenerator();
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Tailcall);
        il.Emit(OpCodes.Call, typeof(Math).GetMethod(nameof(Math.Abs), [typeof(int)])!);
        il.Emit(OpCodes.Ret);
        return method.CreateDelegate<Func<int, int>>();
    }

    // ldstr, call, ldarg.0, ldc.i4.3, mul, ret
    static Func<int, int> Raw()
    {
#if MONO
        // Mono's DynamicILInfo is not implemented.
        var (method, il) = Counting("raw", typeof(int), typeof(int));
        foreach (OpCode code in new[] { OpCodes.Ldarg_0, OpCodes.Ldc_I4_3, OpCodes.Mul, OpCodes.Ret }) il.Emit(code);
#else
        var method = new DynamicMethod("raw", typeof(int), [typeof(int)], typeof(Emitted).Module);
        DynamicILInfo info = method.GetDynamicILInfo();
        byte[] name = BitConverter.GetBytes(info.GetTokenFor("raw"));
        byte[] count = BitConverter.GetBytes(info.GetTokenFor(CountMethod.MethodHandle));
        info.SetCode([0x72, .. name, 0x28, .. count, 0x02, 0x19, 0x5a, 0x2a], 2);
        info.SetLocalSignature(SignatureHelper.GetLocalVarSigHelper().GetSignature());
#endif
        return method.CreateDelegate<Func<int, int>>();
    }

    static Func<int, int> Tree()
    {
        ParameterExpression number = Expression.Parameter(typeof(int));
        LabelTarget done = Expression.Label(typeof(int));
        Expression step = Expression.IfThenElse(
            Expression.LessThan(number, Expression.Constant(10)),
            Expression.AddAssign(number, Expression.Constant(4)),
            Expression.Break(done, number));
        Expression body = Expression.Block(Expression.Call(CountMethod, Expression.Constant("tree")), Expression.Loop(step, done));
        return Expression.Lambda<Func<int, int>>(body, "tree", [number]).Compile();
    }

    public static int InCopy(int number)
    {
        while (number % 7 != 0) number++;
        return number;
    }

    static int InCollectibleCopy()
    {
#if MONO
        return 0;
#else
        var context = new System.Runtime.Loader.AssemblyLoadContext("copy", isCollectible: true);
        Assembly copy = context.LoadFromAssemblyPath(Path.Combine(AppContext.BaseDirectory, "Traced.dll"));
        var inCopy = copy.GetType(typeof(Emitted).FullName!)!.GetMethod(nameof(InCopy))!.CreateDelegate<Func<int, int>>();
        int sum = Enumerable.Range(0, 4).Sum(inCopy);
        context.Unload();
        for (int round = 0; round < 3; round++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        return sum;
#endif
    }
}

// Writes down what its own functions and classes should be called.
using System.Linq.Expressions;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using System.Text.RegularExpressions;
using System.Xml.Linq;
using Named;

namespace Subjects;

static unsafe class Naming
{
    const BindingFlags Any = (BindingFlags)(-1) & ~BindingFlags.IgnoreCase;
    const string Generic = "System.Collections.Generic";

    // Older runtimes do not say which class shared code belongs to.
    static readonly bool KnowsSharedOwners = Environment.Version.Major >= 10;

    static void Run()
    {
        Compiled();
        Thrown();
        Workload();
        ReflectedNames.Note();
        Classes();
        Functions();
        Emitted();
        Unloaded(LoadCopy());
        Truth.Checkpoint("mistakes", Method(typeof(Till), "Raw").MethodHandle.Value);
    }

    static void Ask(string what, nint id, object expected)
    {
        Truth.Note(what, expected);
        Truth.Checkpoint(what, id);
    }

    static void Ask(string what, MethodBase method, object expected) => Ask(what, method.MethodHandle.Value, expected);

    static void Class(Type type, string expected) => Ask("class", type.TypeHandle.Value, expected);

    static void Expect(string name, params string[] callbacks) => Truth.Note("expected", new { name, callbacks });

    static MethodInfo Method(Type type, string name, params Type[] arguments)
    {
        MethodInfo method = type.GetMethod(name, Any)!;
        return arguments.Length == 0 ? method : method.MakeGenericMethod(arguments);
    }

    static void Classes()
    {
        Class(typeof(int), "int");
        Class(typeof(nuint), "nuint");
        Class(typeof(string), "string");
        Class(typeof(decimal?), "decimal?");
        Class(typeof(Guid), "System.Guid");
        Class(typeof(Größe), "Named.Größe");
        Class(typeof((int, Line)), "(int, Named.Line)");
        Class(typeof(Dictionary<string, List<Line>>), $"{Generic}.Dictionary<string, {Generic}.List<Named.Line>>");
        Class(typeof(Dictionary<,>), $"{Generic}.Dictionary<TKey, TValue>");
        Class(typeof(Cart<byte>.Shelf<object>), "Named.Cart<byte>.Shelf<object>");
        Class(typeof(byte[]), "byte[]");
        Class(typeof(Line[][,][,,]), "Named.Line[][,][,,]");
        Class(typeof(List<int[]>[,]), $"{Generic}.List<int[]>[,]");
        Class(typeof(int*[]), "?*[]");
        Class(typeof(delegate*<int>[]), "delegate*<?>[]");
        Class(typeof(int*), "CORPROF_E_CLASSID_IS_COMPOSITE");
        Class(typeof(int).MakeByRefType(), "CORPROF_E_CLASSID_IS_COMPOSITE");
        Class(Enumerable.Range(0, 63).Aggregate(typeof(int), (item, _) => item.MakeArrayType()), "int" + string.Concat(Enumerable.Repeat("[]", 63)));
        Class(Enumerable.Range(0, 64).Aggregate(typeof(int), (item, _) => item.MakeArrayType()), "CLDB_E_TOO_BIG");
    }

    static void Functions()
    {
        Ask("function", Method(typeof(List<int>), "Add"), $"{Generic}.List<int>.Add(int)");
        Ask("function", Method(typeof(List<string>), "Add"), $"{Generic}.List<T>.Add(T)");
        Ask("function", Method(typeof(Cart<Guid>), "Add"), "Named.Cart<System.Guid>.Add(Guid)");
        Ask("function", Method(typeof(Cart<Pair<Line, int>>), "Add"),
            KnowsSharedOwners ? "Named.Cart<Named.Pair<TFirst, int>>.Add(Pair<TFirst, int>)" : "Named.Cart<T>.Add(T)");
        Ask("function", Method(typeof(Cart<int>), "AddAll"), "Named.Cart<int>.AddAll(int[], ref int, out int)");
        Ask("function", Method(typeof(Cart<int>), "Map", typeof(int[,])), "Named.Cart<int>.Map<int[,]>(Func<int, int[,]>, Line)");
        Ask("function", Method(typeof(Cart<Line>.Shelf<char>), "Put"),
            KnowsSharedOwners ? "Named.Cart<T>.Shelf<char>.Put(char, T, Shelf<char>)" : "Named.Cart<T>.Shelf<TKey>.Put(TKey, T, Shelf<TKey>)");
        Ask("function", Method(typeof(Cart<int>), "System.IDisposable.Dispose"), "Named.Cart<int>.IDisposable.Dispose()");
        Ask("function", typeof(Cart<bool>).GetConstructors()[0], "Named.Cart<bool>..ctor()");
        Ask("function", typeof(Till).TypeInitializer!, "Named.Till..cctor()");
        Ask("function", Method(typeof(Größe), "测量"), "Named.Größe.测量(Größe)");
        Ask("function", Method(typeof(Till), "Raw"), "Named.Till.Raw(byte*, delegate* unmanaged<int, void>, int[][,], (int, string)?)");
        Ask("definition", Method(typeof(Cart<int>), "Map", typeof(long)), "Named.Cart<T>.Map<TResult>(Func<T, TResult>, Line)");
        Ask("signature", Method(typeof(Cart<int>), "Map", typeof(long)), new[]
        {
            $"{Generic}.List<TResult> (System.Func<T, TResult>, Named.Line)", $"{Generic}.List<!!0>",
        });

        MethodInfo stub = Method(typeof(Cart<int>), "SaveAsync", typeof(long));
        Type machine = stub.GetCustomAttribute<AsyncStateMachineAttribute>()!.StateMachineType;
        MethodInfo moveNext = Method(machine.MakeGenericType(typeof(int), typeof(long)), "MoveNext");
        Ask("function", stub, "Named.Cart<int>.SaveAsync<long>(long, int)");
        Ask("function", moveNext, "Named.Cart<int>.SaveAsync<long>(long, int)");
        Ask("parts", stub, new object[] { "Named.Cart<int>", "SaveAsync", new[] { "long" }, new[] { "long", "int" } });
        Ask("parts", moveNext, new object[] { $"Named.Cart<int>.{machine.Name[..^2]}<long>", "MoveNext", new string[0], new string[0] });

        // A parameter of a closure's type is not one of a local function's hidden ones.
        Type closure = typeof(Till).GetNestedTypes(Any).Single();
        Ask("function", Method(typeof(Cart<>).MakeGenericType(closure), "Add"), $"Named.Cart<Named.Till.{closure.Name}>.Add(Till.{closure.Name})");
    }

    static void Compiled()
    {
        var cart = new Cart<short>();
        cart.Total(1.0);
        cart.SaveAsync("key", 1).Wait();
        cart.Items(1).Any();
        Till.Round(1);
        Expect("Named.Cart<short>", "loading", "loaded", "allocated", "alive");
        Expect("Named.Cart<short>.Total<double>.lambda#1(Line)", "compiled");
        Expect("Named.Cart<short>.SaveAsync<TKey>(TKey, short)", "compiled");
        Expect("Named.Cart<short>.Items(int)", "compiled");
        Expect("Named.Till.Round.Up(int)", "compiled");
        Expect("System.String.Concat(string, string)", "precompiled");
        Ask("code", Method(typeof(Till), "Round"), "Named.Till.Round(int)");
        // It is a stub in front of the code.
        Ask("address", (nint)(delegate*<int, int>)&Till.Round, "E_FAIL");
        GC.Collect();
        GC.KeepAlive(cart);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Thrown()
    {
        try
        {
            new List<int> { 1 }.ForEach(why => new Cart<Line>().Refuse(why));
        }
        catch (Refusal<Line>)
        {
            Expect("Named.Cart<T>.Refuse<int>(int)", "searched");
            Truth.Note("thrown", new[]
            {
                "Named.Cart<T>.Refuse<int>(int)", "Subjects.Naming.Thrown.lambda#1(int)",
                $"{Generic}.List<int>.ForEach(Action<int>)", "Subjects.Naming.Thrown()", "Subjects.Naming.Run()",
            });
        }
    }

    static void Emitted()
    {
        var dynamic = new DynamicMethod("größte Zahl", null, [typeof(Line), typeof(Guid)]);
        dynamic.GetILGenerator().Emit(OpCodes.Ret);
        dynamic.CreateDelegate<Action<Line, Guid>>()(new Line(), default);
        Truth.Note("dynamic", new object[] { "größte Zahl", new[] { "Named.Line", "System.Guid" } });

        var assembly = AssemblyBuilder.DefineDynamicAssembly(new("Made"), AssemblyBuilderAccess.RunAndCollect);
        TypeBuilder outer = assembly.DefineDynamicModule("Made").DefineType("Made.Hülle", TypeAttributes.Public);
        TypeBuilder inner = outer.DefineNestedType("Box`1", TypeAttributes.NestedPublic);
        Type item = inner.DefineGenericParameters("TItem")[0];
        inner.DefineMethod("Put", MethodAttributes.Public, null, [item, typeof(List<Line>)]).GetILGenerator().Emit(OpCodes.Ret);
        outer.CreateType();
        Type made = inner.CreateType().MakeGenericType(typeof(float));
        object box = Activator.CreateInstance(made)!;
        Method(made, "Put").Invoke(box, [1f, null]);
        GC.Collect();
        GC.KeepAlive(box);
        Expect("Made.Hülle.Box<float>", "loading", "loaded", "allocated", "alive");
        Expect("Made.Hülle.Box<float>.Put(float, List<Line>)", "compiled");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference LoadCopy()
    {
        var context = new AssemblyLoadContext("copy", isCollectible: true);
        Assembly copy = context.LoadFromStream(new MemoryStream(File.ReadAllBytes(typeof(Till).Assembly.Location)));
        Method(copy.GetType("Named.Till")!, "Unloadable").Invoke(null, null);
        Expect("Named.Till.Unloadable()", "compiled");
        Expect($"{Generic}.List<Named.Pair<Named.Größe, sbyte>>", "loaded", "allocated");
        context.Unload();
        return new WeakReference(context, trackResurrection: true);
    }

    static void Unloaded(WeakReference context)
    {
        // The runtime frees the assembly some collections after its context.
        for (int after = 0; after < 3; after += context.IsAlive ? 0 : 1)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }

    static void Workload()
    {
        var words = new Regex(@"\w+", RegexOptions.Compiled).Matches("a few words").Select(match => match.Value);
        Expression<Func<string, int>> length = word => word.Length;
        var groups = words.AsParallel().GroupBy(length.Compile()).OrderBy(group => group.Key);
        XDocument.Parse(new XElement("all", groups.Select(group => new XElement("group", group))).ToString());
    }
}

static class NamingCalls
{
    static void Run()
    {
        new Cart<Line>().Add(new Line());
        new Cart<string>().Map(_ => new int[0, 0], new Line());
        new Cart<int[,]>().AddAll([], ref Unsafe.NullRef<int[,]>(), out _);
        Type doubled = Enumerable.Range(0, 14).Aggregate(typeof(int), (half, _) => typeof(Tuple<,>).MakeGenericType(half, half));
        Truth.Checkpoint("class", doubled.TypeHandle.Value);
        Truth.Note("entered", new[]
        {
            "Named.Cart<Named.Line>.Add(Line)", "Named.Cart<string>.Map<int[,]>(Func<string, int[,]>, Line)",
            "Named.Cart<int[,]>.AddAll(int[][,], ref int[,], out int)",
        });
    }
}

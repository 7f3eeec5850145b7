// Works through much of the framework, and prints results that are the same on every run.
using System.Collections.Concurrent;
using System.IO.Compression;
using System.Linq.Expressions;
using System.Numerics;
using System.Reflection;
using System.Reflection.Emit;
using System.Text;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using System.Xml.Linq;

namespace Subjects;

static class FrameworkTour
{
    static void Run()
    {
        var random = new Random(1);
        string text = string.Join(' ', Enumerable.Range(0, 500).Select(_ => $"w{random.Next(40)}é{random.NextDouble():F2}"));
        Truth.Note("result", Regex.Matches(text, @"w(\d+)é").GroupBy(match => match.Groups[1].Value)
            .OrderByDescending(group => group.Count()).ThenBy(group => group.Key).Select(group => $"{group.Key}={group.Count()}"));
        Truth.Note("result", JsonNode.Parse("""{"a": [1.5e3, "\u00fc", null], "b": {"c": true}}""")!.ToJsonString());
        Truth.Note("result", XElement.Parse("<a x='1'><b>&lt;</b><b/></a>").ToString());
        Truth.Note("result", $"{BigInteger.ModPow(3, BigInteger.Pow(10, 60), BigInteger.Pow(2, 127) - 1)} {1m / 7} {new DateTime(2001, 2, 3):R}");
        Truth.Note("result", Unpack(text).Result == text);
        Truth.Note("result", SumOnThreads());
        Expression<Func<int, int>> square = n => n * n + 1;
        Truth.Note("result", square.Compile()(12));
        Truth.Note("result", Emitted());
        foreach (Func<object> fail in new Func<object>[] { () => int.Parse("x"), () => ((string)null!).Length, () => 1 / random.Next(1) })
        {
            Truth.Note("result", Task.Run(fail).ContinueWith(task => task.Exception!.InnerException!.Message).Result);
        }
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    static async Task<string> Unpack(string text)
    {
        var packed = new MemoryStream();
        await using (var packer = new GZipStream(packed, CompressionLevel.Fastest, leaveOpen: true))
        {
            await packer.WriteAsync(Encoding.UTF8.GetBytes(text));
        }
        await Task.Delay(1);
        packed.Position = 0;
        return await new StreamReader(new GZipStream(packed, CompressionMode.Decompress)).ReadToEndAsync();
    }

    static long SumOnThreads()
    {
        var sums = new ConcurrentDictionary<int, long>();
        Parallel.For(0, 5000, n => sums.AddOrUpdate(n % 7, n, (_, sum) => sum + n));
        return sums.Values.Sum();
    }

    // Two types, made one after the other, and a tail call, which C# never has.
    static object? Emitted()
    {
        ModuleBuilder module = AssemblyBuilder.DefineDynamicAssembly(new AssemblyName("Emitted"), AssemblyBuilderAccess.Run).DefineDynamicModule("Emitted");
        object? Call(string name, bool isTail)
        {
            TypeBuilder type = module.DefineType(name);
            ILGenerator il = type.DefineMethod("Absolute", MethodAttributes.Public | MethodAttributes.Static, typeof(int), [typeof(int)]).GetILGenerator();
            il.Emit(OpCodes.Ldarg_0);
            if (isTail) il.Emit(OpCodes.Tailcall);
            il.Emit(OpCodes.Call, typeof(Math).GetMethod(nameof(Math.Abs), [typeof(int)])!);
            il.Emit(OpCodes.Ret);
            return type.CreateType().GetMethod("Absolute")!.Invoke(null, [-5]);
        }
        return new[] { Call("Plain", isTail: false), Call("Tail", isTail: true) };
    }
}

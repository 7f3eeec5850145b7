// Loads and unloads copies of this assembly. In turns they run the framework's shared code over a struct of theirs, which
// is unloaded with them, and code of their own, which may then get its addresses.
using System.Diagnostics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

namespace Symptoms;

static class GenericsInPlugins
{
    readonly record struct Key(int Number);

    public static object Run()
    {
        int unloaded = 0;
        for (int round = 0; round < Program.Options.Integer("rounds", 12); round++)
        {
            WeakReference context = RunCopy(round % 2 == 0 ? nameof(LookUp) : nameof(Reckon));
            for (int attempt = 0; attempt < 100 && context.IsAlive; attempt++)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
            // Its memory goes later than the context.
            GC.Collect();
            GC.WaitForPendingFinalizers();
            unloaded += context.IsAlive ? 0 : 1;
        }
        return new { unloaded };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference RunCopy(string method)
    {
        var context = new AssemblyLoadContext("copy", isCollectible: true);
        Assembly copy = context.LoadFromAssemblyPath(typeof(Key).Assembly.Location);
        copy.GetType(typeof(GenericsInPlugins).FullName!)!.GetMethod(method)!.Invoke(null, null);
        context.Unload();
        return new(context, trackResurrection: true);
    }

    public static int LookUp()
    {
        Dictionary<Key, string> names = [];
        for (int number = 0; number < 1000; number++) names[new(number)] = "name";
        int found = 0;
        for (var watch = Stopwatch.StartNew(); watch.ElapsedMilliseconds < 60;)
        {
            for (int number = 0; number < 10_000; number++) found += names.ContainsKey(new(number)) ? 1 : 0;
        }
        return found;
    }

    public static long Reckon()
    {
        long sum = 0;
        for (var watch = Stopwatch.StartNew(); watch.ElapsedMilliseconds < 60;) sum += Spread<Key>(40);
        return sum;
    }

    // A method of its own for each level, so that together they cover many addresses.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Spread<T>(int levels) where T : struct
    {
        long sum = levels;
        for (int step = 0; step < 2000; step++) sum = sum * 31 + step;
        return levels == 0 ? sum : sum + Spread<Deeper<T>>(levels - 1);
    }

    struct Deeper<T>;
}

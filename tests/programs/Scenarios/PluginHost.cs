// Loads Plugin.dll into a collectible context, and unloads it.
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

namespace Scenarios;

static class PluginHost
{
    // Returns whether the assembly really went away.
    public static bool RunAndUnload(Action<Func<int, long>> use)
    {
        WeakReference context = Run(use);
        for (int attempt = 0; attempt < 100 && context.IsAlive; attempt++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        return !context.IsAlive;
    }

    // In a frame of its own, so that no local keeps the context alive.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference Run(Action<Func<int, long>> use)
    {
        var context = new AssemblyLoadContext("plugin", isCollectible: true);
        string path = Path.Combine(AppContext.BaseDirectory, "Plugin.dll");
        Type entry = context.LoadFromAssemblyPath(path).GetType("Plugin.Entry")!;
        use(entry.GetMethod("SumBelow")!.CreateDelegate<Func<int, long>>());
        context.Unload();
        return new WeakReference(context, trackResurrection: true);
    }
}

// Chains of awaiters that are late, too long or endless, and some whose classes are unloaded amid collections.
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using Scenarios;

namespace Symptoms;

static class AwaitingOddly
{
    public static object Run()
    {
        AwaitLate().Wait();
        Deep(500).Wait();
        Ring();
        Blocking().Wait();
        AwaitLogged().Wait();
        return 0;
    }

    static async Task AwaitLate()
    {
        using var started = new ManualResetEventSlim();
        Task work = Task.Run(() => Late(started));
        started.Wait();
        await work;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Late(ManualResetEventSlim started)
    {
        started.Set();
        return Burn.Milliseconds(300) + 1;
    }

    static async Task AwaitLogged()
    {
        var start = new TaskCompletionSource();
        Task work = Logged(start.Task);
        _ = work.ContinueWith(failed => Console.WriteLine(failed.Exception), TaskContinuationOptions.OnlyOnFaulted);
        _ = Task.Delay(20).ContinueWith(_ => start.SetResult());
        await work;
    }

    static async Task Logged(Task start)
    {
        await start;
        Burn.Milliseconds(200);
    }

    static async Task Deep(int depth)
    {
        await (depth == 0 ? Task.Delay(50) : Deep(depth - 1));
        if (depth == 0) Burn.Milliseconds(50);
    }

    // The two await each other, and the second of them also the work.
    static void Ring()
    {
        var start = new TaskCompletionSource();
        var first = new TaskCompletionSource<Task>();
        Task work = InRing(start.Task);
        first.SetResult(AwaitTask(AwaitBoth(work, first.Task)));
        start.SetResult();
        work.Wait();
    }

    static async Task AwaitTask(Task task) => await task;

    static async Task AwaitBoth(Task work, Task<Task> other) => await Task.WhenAll(work, await other);

    static async Task InRing(Task start)
    {
        await start;
        Burn.Milliseconds(50);
    }

    // Nothing awaits this task, so the callers on its thread are the ones to show.
    static async Task Blocking()
    {
        await Task.Delay(1).ConfigureAwait(ConfigureAwaitOptions.ForceYielding);
        new Task(() => Inline()).RunSynchronously();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Inline() => Burn.Milliseconds(50) + 1;
}

// Runs Awaiting in one copy of this assembly after another, while a thread keeps the collector busy.
static class AwaitingInPlugins
{
    public static object Run()
    {
        using var done = new ManualResetEventSlim();
        var collector = new Thread(() =>
        {
            while (!done.Wait(2)) GC.Collect(1, GCCollectionMode.Forced, blocking: true, compacting: true);
        });
        collector.Start();
        List<WeakReference> contexts = [];
        for (int copy = Program.Options.Integer("copies", 4); copy > 0; copy--)
        {
            contexts.Add(RunCopy());
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        done.Set();
        collector.Join();
        for (int round = 0; round < 10 && contexts.Any(context => context.IsAlive); round++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        return new { unloaded = contexts.Count(context => !context.IsAlive), collections = GC.CollectionCount(1) };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference RunCopy()
    {
        var context = new AssemblyLoadContext("copy", isCollectible: true);
        Assembly copy = context.LoadFromAssemblyPath(typeof(Job).Assembly.Location);
        ((Task)copy.GetType(typeof(AwaitingInPlugins).FullName!)!.GetMethod(nameof(InCopy))!.Invoke(null, null)!).Wait();
        context.Unload();
        return new(context, trackResurrection: true);
    }

    // The others leave a thread, a timer or a pooled box behind, which would keep the copy loaded.
    public static async Task InCopy()
    {
        foreach (Func<Job, Task> helper in Awaits.All)
        {
            if (helper.Method.Name is "OnContext" or "Together" or "Pooled") continue;
            await helper(new OrderJob(1_500_000));
        }
    }
}

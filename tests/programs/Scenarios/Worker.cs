// Named background threads.
using System.Runtime.CompilerServices;

namespace Scenarios;

static class Worker
{
    public static Thread Start(string name, ThreadStart body, int stackBytes = 0)
    {
        var thread = new Thread(body, stackBytes) { Name = name, IsBackground = true };
        thread.Start();
        return thread;
    }

    // Returns once they are all asleep.
    public static void StartSleepers(int count)
    {
        Thread[] sleepers = [.. Enumerable.Range(0, count).Select(i => Start($"sleeper-{i}", SleepForEver))];
        foreach (Thread sleeper in sleepers)
        {
            while (!sleeper.ThreadState.HasFlag(ThreadState.WaitSleepJoin))
            {
                Thread.Sleep(1);
            }
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void SleepForEver() => Thread.Sleep(Timeout.Infinite);
}

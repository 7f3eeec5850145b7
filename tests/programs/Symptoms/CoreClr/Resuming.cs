// Measures the nanoseconds that it takes to suspend and resume an async method under "depth" awaiters, on one thread.
using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Symptoms;

static class Resuming
{
    const int Batch = 100_000;

    sealed class Turn : ICriticalNotifyCompletion
    {
        public Action? Next;

        public bool IsCompleted => false;

        public Turn GetAwaiter() => this;

        public void OnCompleted(Action continuation) => Next = continuation;

        public void UnsafeOnCompleted(Action continuation) => Next = continuation;

        public void GetResult() { }
    }

    // The fastest batch is the one in optimised code that nothing interrupted.
    public static object Run()
    {
        var turn = new Turn();
        int depth = Program.Options.Integer("depth", 0);
        _ = depth == 0 ? Under(0, turn) : Root(depth - 1, turn);
        double fastest = double.MaxValue;
        for (var whole = Stopwatch.StartNew(); whole.ElapsedMilliseconds < Program.Options.Integer("ms", 1500);)
        {
            long start = Stopwatch.GetTimestamp();
            for (int i = 0; i < Batch; i++) turn.Next!();
            fastest = Math.Min(fastest, Stopwatch.GetElapsedTime(start).TotalNanoseconds / Batch);
        }
        return fastest;
    }

    static async Task Root(int depth, Turn turn) => await Under(depth, turn);

    static async Task Under(int depth, Turn turn)
    {
        if (depth != 0) await Under(depth - 1, turn);
        while (true) await turn;
    }
}

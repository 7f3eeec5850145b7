// Two endpoints share helpers that await in every way. Each has a method of its own for the work that a helper does for
// it, so a sample's leaf tells which endpoint must be among its callers.
using System.Collections.Concurrent;
using System.Runtime.CompilerServices;
using Scenarios;

namespace Symptoms;

// Without steps its work is to throw, which gives exactly one stack.
abstract class Job(int steps)
{
    long cpuNs;

    public long CpuNs => cpuNs;

    public abstract long Work();

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    protected long Measure()
    {
        if (steps == 0) return Throw();
        long before = Clocks.ThreadCpuNs();
        Burn.Steps(steps);
        return Interlocked.Add(ref cpuNs, Clocks.ThreadCpuNs() - before);
    }

    static long Throw()
    {
        try
        {
            throw new InvalidOperationException();
        }
        catch (InvalidOperationException)
        {
            return 0;
        }
    }
}

sealed class OrderJob(int steps) : Job(steps)
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public override long Work() => Measure();
}

sealed class PriceJob(int steps) : Job(steps)
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public override long Work() => Measure();
}

static class Awaits
{
    public static readonly Func<Job, Task>[] All =
    [
        Delayed, Yielding, Running, RunningAsync, Together, Limited, Valued, Pooled, Iterating, Generic<string>,
        OnContext, ByOwnAwaiter, Shared, AfterThrow, Signalled,
    ];

    // Half of its work comes before its first await.
    public static async Task Delayed(Job job)
    {
        job.Work();
        await Task.Delay(1);
        job.Work();
    }

    public static async Task Yielding(Job job)
    {
        await Task.Yield();
        job.Work();
    }

    static async Task Running(Job job) => await Task.Run(job.Work);

    static async Task RunningAsync(Job job) => await Task.Run(() => Later(job));

    static async Task Together(Job job) => await Task.WhenAny(Task.WhenAll(Later(job), Later(job)), Task.Delay(60_000));

    static async Task Limited(Job job) => await Later(job).WaitAsync(TimeSpan.FromMinutes(1)).ContinueWith(_ => { });

    static async Task Valued(Job job) => await LaterValue(job).ConfigureAwait(false);

    static async Task Pooled(Job job) => await LaterPooled(job);

    static async Task Iterating(Job job)
    {
        await foreach (long _ in Items(job)) { }
    }

    static async Task Generic<T>(Job job)
    {
        await Task.Delay(1);
        job.Work();
    }

    static async Task OnContext(Job job)
    {
        await OwnThread.Context;
        await Later(job);
    }

    static async Task ByOwnAwaiter(Job job) => await new OwnAwaiter(Later(job));

    // A second continuation turns the task's one into a list.
    static async Task Shared(Job job)
    {
        Task task = Later(job);
        await Task.WhenAll(task, task);
    }

    static async Task AfterThrow(Job job)
    {
        try
        {
            await Throwing();
        }
        catch (TimeoutException) { }
        job.Work();
    }

    // It resumes inside a method that it has nothing to do with.
    static async Task Signalled(Job job)
    {
        var signal = new TaskCompletionSource();
        _ = Signal(signal);
        await signal.Task;
        job.Work();
    }

    static async Task Signal(TaskCompletionSource signal)
    {
        await Task.Delay(1);
        signal.SetResult();
    }

    static async Task Throwing()
    {
        await Task.Delay(1);
        throw new TimeoutException();
    }

    // The delay may be over before the await, if the thread loses its processor between them.
    public static async Task Later(Job job)
    {
        await Task.Delay(1).ConfigureAwait(ConfigureAwaitOptions.ForceYielding);
        job.Work();
    }

    static async ValueTask<long> LaterValue(Job job)
    {
        await Task.Delay(1);
        return job.Work();
    }

    [AsyncMethodBuilder(typeof(PoolingAsyncValueTaskMethodBuilder<>))]
    static async ValueTask<long> LaterPooled(Job job)
    {
        await Task.Delay(1);
        return job.Work();
    }

    static async IAsyncEnumerable<long> Items(Job job)
    {
        yield return job.Work();
        await Task.Delay(1);
        yield return job.Work();
    }

    readonly struct OwnAwaiter(Task task) : INotifyCompletion
    {
        public bool IsCompleted => task.IsCompleted;

        public OwnAwaiter GetAwaiter() => this;

        public void OnCompleted(Action continuation) => task.GetAwaiter().OnCompleted(continuation);

        public void GetResult() { }
    }

    // As a user interface has. Awaiting it goes there.
    sealed class OwnThread : SynchronizationContext, INotifyCompletion
    {
        public static readonly OwnThread Context = new();

        readonly BlockingCollection<Action> posted = [];

        OwnThread() => new Thread(Serve) { IsBackground = true }.UnsafeStart();

        public bool IsCompleted => false;

        public OwnThread GetAwaiter() => this;

        public void OnCompleted(Action continuation) => posted.Add(continuation);

        public void GetResult() { }

        public override void Post(SendOrPostCallback callback, object? state) => posted.Add(() => callback(state));

        void Serve()
        {
            SetSynchronizationContext(this);
            foreach (Action action in posted.GetConsumingEnumerable()) action();
        }
    }
}

static class Awaiting
{
    // So that an attach meets code that has been compiled.
    public static void Prepare() => Serve(new OrderJob(1), new PriceJob(1), 1).Wait();

    public static object Run()
    {
        // The agent follows an iterator or a pooled method once it has seen it in a stack.
        SpinWait.SpinUntil(() => ClrScope.Profiler.IsRecording);
        Serve(new OrderJob(0), new PriceJob(1), 1).Wait();
        Thread.Sleep(250);
        Serve(new OrderJob(1), new PriceJob(0), Program.Options.Integer("rounds", 3)).Wait();

        int steps = Program.Options.Integer("steps", 5_000_000);
        Job orders = new OrderJob(3 * steps), prices = new PriceJob(steps);
        Serve(orders, prices, 1).Wait();
        return new { orders = orders.CpuNs, prices = prices.CpuNs };
    }

    public static async Task Serve(Job orders, Job prices, int rounds)
    {
        for (int round = 0; round < rounds; round++)
        {
            // So that one stall of the machine does not spoil every round.
            if (round != 0) await Task.Delay(80);
            foreach (Func<Job, Task> helper in Awaits.All)
            {
                await Task.WhenAll(Orders(helper, orders), Prices(helper, prices));
            }
        }
    }

    public static async Task Orders(Func<Job, Task> helper, Job job) => await helper(job);

    public static async Task Prices(Func<Job, Task> helper, Job job) => await helper(job);
}

// Short work that another thread often starts before its caller has come to the await.
static class AwaitingBriefly
{
    public static object Run()
    {
        int steps = Program.Options.Integer("steps", 200_000);
        Job orders = new OrderJob(3 * steps), prices = new PriceJob(steps);
        Repeat(orders, prices).Wait();
        return new { orders = orders.CpuNs, prices = prices.CpuNs };
    }

    static async Task Repeat(Job orders, Job prices)
    {
        while (orders.CpuNs < Program.Options.Integer("ms", 400) * Clocks.Millisecond)
        {
            await Awaiting.Orders(Awaits.Yielding, orders);
            await Awaiting.Prices(Awaits.Yielding, prices);
            await Awaiting.Orders(Overtaken, orders);
            await Awaiting.Prices(Overtaken, prices);
        }
    }

    // As when the system gives the processor to the thread that was just woken.
    static async Task Overtaken(Job job)
    {
        Task work = Task.Run(job.Work);
        Thread.Yield();
        await work;
    }
}

// Programs that are hard to attach to and leave. Each works until its input closes.
using System.Collections.Concurrent;
using System.Diagnostics;
using System.Diagnostics.Tracing;
using System.Linq.Expressions;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Scenarios;

namespace Symptoms;

static class UntilInputCloses
{
    static volatile bool going = true;

    public static Thread Repeat(Action step)
    {
        var thread = new Thread(() => { while (going) step(); }) { IsBackground = true };
        thread.Start();
        return thread;
    }

    public static void Wait(params Thread[] threads)
    {
        Console.In.ReadToEnd();
        going = false;
        Array.ForEach(threads, thread => thread.Join());
    }
}

// For each line of input, each of 2,000 threads calls Turn once. Then it prints "turn N".
static class Crowd
{
    static readonly SemaphoreSlim[] Turns = [.. Enumerable.Range(0, 2000).Select(_ => new SemaphoreSlim(0))];
    static readonly CountdownEvent Done = new(Turns.Length);

    public static void Prepare()
    {
        foreach (int number in Enumerable.Range(0, Turns.Length))
        {
            new Thread(() => Serve(number), 256 << 10) { Name = $"crowd-{number}", IsBackground = true }.Start();
        }
    }

    public static object Run()
    {
        int turns = 0;
        while (Console.ReadLine() is not null)
        {
            Array.ForEach(Turns, turn => turn.Release());
            Done.Wait();
            Done.Reset();
            Console.WriteLine($"turn {++turns}");
        }
        return turns;
    }

    static void Serve(int number)
    {
        while (Turns[number].Wait(Timeout.Infinite))
        {
            Turn(number);
            Done.Signal();
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Turn(int number) => Burn.Steps(20_000) + number;
}

// Tells of all the different things that its children inherited, and of what they did before "ready".
static class Spawning
{
    static readonly ConcurrentDictionary<string, int> Inherited = [];
    static string atFirst = "";
    static int whenEventsBegan;

    public static void Prepare()
    {
        atFirst = Inheritance();
        // It runs on the thread that opens an event session, and the thread that it starts takes after that one.
        EventSource.GetSources().Single(source => source.Name == "Microsoft-Windows-DotNETRuntime").EventCommandExecuted += (_, _) =>
        {
            var thread = new Thread(Spawn);
            thread.Start();
            thread.Join();
            whenEventsBegan++;
        };
    }

    public static object Run()
    {
        UntilInputCloses.Wait(UntilInputCloses.Repeat(() =>
        {
            Task.Run(Spawn).Wait();
            AfterAFault(null);
            Console.WriteLine("spawned");
        }));
        return new { atFirst, inherited = Inherited, whenEventsBegan };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int AfterAFault(string? text)
    {
        try
        {
            return text!.Length;
        }
        catch (NullReferenceException)
        {
            Spawn();
            return 0;
        }
    }

    static void Spawn() => Inherited.AddOrUpdate(Inheritance(), 1, (_, count) => count + 1);

    static string Inheritance() =>
        OutputOf("grep", "-hE", "^(SigBlk|SigIgn|ID):", "/proc/self/status", "/proc/self/timers") +
        OutputOf("cksum", "/proc/self/environ") +
        OutputOf("ls", "/proc/self/fd");

    static string OutputOf(string program, params string[] arguments)
    {
        using Process child = Process.Start(new ProcessStartInfo(program, arguments) { RedirectStandardOutput = true })!;
        string output = child.StandardOutput.ReadToEnd();
        child.WaitForExit();
        return $"{output}exit code {child.ExitCode}\n";
    }
}

// Its first event session takes a second and a half to open, and meanwhile the agent cannot end a recording.
static class SlowToOpenEvents
{
    static int commands;

    public static void Prepare() =>
        EventSource.GetSources().Single(source => source.Name == "Microsoft-Windows-DotNETRuntime").EventCommandExecuted += (_, _) =>
        {
            if (commands++ > 0) return;
            Console.WriteLine("opening");
            Thread.Sleep(1500);
        };

    public static object Run() => Console.In.ReadToEnd();
}

// It is busy until it reads a number of microseconds, and that much later it exits with code 7, as `how` says.
static class Exiting
{
    static volatile object? kept;

    public static void Prepare() => UntilInputCloses.Repeat(() => Task.Run(WorkAsync).Wait());

    public static object Run()
    {
        usleep(int.Parse(Console.ReadLine()!));
        Environment.ExitCode = 7;
        if (Program.Options.Text("how") == "exit") Environment.Exit(7);
        return 0;
    }

    static async Task WorkAsync()
    {
        await Task.Yield();
        kept = new byte[50_000];
        Thread.Sleep(1);
    }

    [DllImport("libc")]
    static extern int usleep(int microseconds);
}

// The JIT is always in the middle of a long method, and has agreed to inline Small into it.
static class AlwaysInlining
{
    static int wrong, compiled;

    public static object Run()
    {
        UntilInputCloses.Wait(UntilInputCloses.Repeat(Compile));
        return new { wrong, compiled };
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Small(int[] count) => count[0]++;

    static void Compile()
    {
        int calls = Program.Options.Integer("calls", 2000);
        ParameterExpression argument = Expression.Parameter(typeof(int[]));
        Expression call = Expression.Call(typeof(AlwaysInlining).GetMethod(nameof(Small))!, argument);
        int[] count = [0];
        Expression.Lambda<Action<int[]>>(Expression.Block(Enumerable.Repeat(call, calls)), argument).Compile()(count);
        if (count[0] != calls) wrong++;
        Console.WriteLine($"compiled {++compiled}");
    }
}

// Spends measured time on lines whose numbers the compiler tells it.
using System.Runtime.CompilerServices;
using Scenarios;

namespace Symptoms;

static class Lines
{
    const MethodImplOptions Optimised = (MethodImplOptions)512 | MethodImplOptions.NoInlining;

    static readonly List<object> measured = [];
    static long sink;

    static int Unit => Program.Options.Integer("ms", 80);

    public static object Run()
    {
        Unoptimised();
        AlwaysOptimised();
        Handlers();
        AwaitsAsync().Wait();
        Elsewhere();
        Replaced();
        return measured;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Unoptimised()
    {
        sink += Spend(1);
        sink += Spend(2);
    }

    [MethodImpl(Optimised)]
    static void AlwaysOptimised()
    {
        Spend(2);
        Inlined();
        Spend(1);
        sink++;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static void Inlined()
    {
        Spend(1);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Handlers()
    {
        try
        {
            throw new InvalidOperationException();
        }
        catch (InvalidOperationException)
        {
            sink += Spend(1);
        }
        finally
        {
            sink += Spend(1);
        }
    }

    static async Task AwaitsAsync()
    {
        sink += Spend(1);
        await Task.Yield();
        sink += Spend(1);
    }

    // Long enough for the runtime to replace it with optimised code while it runs.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Replaced()
    {
        sink += Spend(1);
        for (int i = 0; i < 200_000; i++)
        {
            if (i == 199_999)
            {
                Spend(1);
            }
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Spend(
        int units, [CallerMemberName] string method = "", [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
    {
        long start = Clocks.ThreadCpuNs();
        long sum = Burn.Milliseconds(units * Unit);
        measured.Add(new { method, file, line, cpuNs = Clocks.ThreadCpuNs() - start });
        return sum;
    }

    // One method in two documents, as Razor's are.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Elsewhere()
    {
        sink += Spend(1);
#line 7 "Template.razor"
        sink += Spend(1);
#line default
    }
}

// Known call chains through every shape of frame. Each has its own leaf, so a stack's leaf tells what it must be.
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.Json.Nodes;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Scenarios;

static unsafe class Stacks
{
    const int Steps = 2_000_000;

    public static JsonObject Run(Session session)
    {
        int rounds = 0;
        session.Begin();
        do
        {
            Round();
            rounds++;
        }
        while (session.Going);
        return new() { ["rounds"] = rounds };
    }

    [MethodImpl(NoInlining)]
    static long Round() =>
        FramelessOuter() + LargeFrameOuter() + StackAllocOuter() + LoopOuter() + CatchOuter() + FinallyOuter() +
        FilterOuter() + InterfaceOuter(new Square()) + DelegateOuter(DelegateLeaf) + NativeOuter() + CallbackOuter() +
        SortOuter() + 1;

    [MethodImpl(NoInlining)]
    static long FramelessOuter() => FramelessMiddle() + 1;

    [MethodImpl(NoInlining | AggressiveOptimization)]
    static long FramelessMiddle()
    {
        long sum = 0;
        for (int i = 0; i < Steps; i++)
        {
            sum = FramelessLeaf(sum);
        }
        return sum;
    }

    [MethodImpl(NoInlining | AggressiveOptimization)]
    static long FramelessLeaf(long value) => (value * value + 7) * (value ^ 13);

    struct Pages
    {
        public fixed byte Bytes[40_000];
    }

    [MethodImpl(NoInlining)]
    static long LargeFrameOuter() => LargeFrameMiddle() + 1;

    [MethodImpl(NoInlining)]
    static long LargeFrameMiddle()
    {
        Pages pages = default;
        return LargeFrameLeaf(pages.Bytes) + 1;
    }

    [MethodImpl(NoInlining)]
    static long LargeFrameLeaf(byte* bytes) => Burn.Steps(Steps) + *bytes;

    [MethodImpl(NoInlining)]
    static long StackAllocOuter() => StackAllocMiddle(Random.Shared.Next(100, 20_000)) + 1;

    [MethodImpl(NoInlining)]
    static long StackAllocMiddle(int size)
    {
        byte* bytes = stackalloc byte[size];
        return StackAllocLeaf(bytes) + 1;
    }

    [MethodImpl(NoInlining)]
    static long StackAllocLeaf(byte* bytes) => Burn.Steps(Steps) + *bytes;

    [MethodImpl(NoInlining)]
    static long LoopOuter() => LoopMiddle() + 1;

    // Starts unoptimised, and loops long enough for on-stack replacement.
    [MethodImpl(NoInlining)]
    static long LoopMiddle()
    {
        long sum = 0;
        for (int i = 0; i < Steps / 10; i++)
        {
            sum += LoopLeaf();
        }
        return sum;
    }

    [MethodImpl(NoInlining)]
    static long LoopLeaf() => Burn.Steps(20) + 1;

    [MethodImpl(NoInlining)]
    static long Throw() => throw new InvalidOperationException();

    [MethodImpl(NoInlining)]
    static long CatchOuter() => CatchMiddle() + 1;

    [MethodImpl(NoInlining)]
    static long CatchMiddle()
    {
        try
        {
            return Throw();
        }
        catch (InvalidOperationException)
        {
            return CatchLeaf();
        }
    }

    [MethodImpl(NoInlining)]
    static long CatchLeaf() => Burn.Steps(Steps) + 1;

    [MethodImpl(NoInlining)]
    static long FinallyOuter()
    {
        try
        {
            return FinallyMiddle();
        }
        catch (InvalidOperationException)
        {
            return 0;
        }
    }

    [MethodImpl(NoInlining)]
    static long FinallyMiddle()
    {
        try
        {
            return Throw();
        }
        finally
        {
            FinallyLeaf();
        }
    }

    [MethodImpl(NoInlining)]
    static long FinallyLeaf() => Burn.Steps(Steps) + 1;

    [MethodImpl(NoInlining)]
    static long FilterOuter() => FilterMiddle() + 1;

    [MethodImpl(NoInlining)]
    static long FilterMiddle()
    {
        try
        {
            return Throw();
        }
        catch (InvalidOperationException) when (FilterLeaf() != 0)
        {
            return 0;
        }
    }

    [MethodImpl(NoInlining)]
    static long FilterLeaf() => Burn.Steps(Steps) | 1;

    interface IShape
    {
        long InterfaceLeaf(long value);
    }

    sealed class Square : IShape
    {
        [MethodImpl(NoInlining)]
        public long InterfaceLeaf(long value) => (value * value + 7) * (value ^ 13);
    }

    [MethodImpl(NoInlining)]
    static long InterfaceOuter(IShape shape)
    {
        long sum = 0;
        for (int i = 0; i < Steps; i++)
        {
            sum = shape.InterfaceLeaf(sum);
        }
        return sum;
    }

    [MethodImpl(NoInlining)]
    static long DelegateOuter(Func<long, long> leaf)
    {
        long sum = 0;
        for (int i = 0; i < Steps; i++)
        {
            sum = leaf(sum);
        }
        return sum;
    }

    [MethodImpl(NoInlining)]
    static long DelegateLeaf(long value) => (value * value + 7) * (value ^ 13);

    [MethodImpl(NoInlining)]
    static long NativeOuter() => Native.scenarios_spin_outer(Steps) + 1;

    [MethodImpl(NoInlining)]
    static long CallbackOuter() => Native.scenarios_call_back_outer(&CallbackLeaf) + 1;

    [UnmanagedCallersOnly]
    static long CallbackLeaf() => Burn.Steps(Steps) + 1;

    [MethodImpl(NoInlining)]
    static long SortOuter()
    {
        const int count = 200;
        int* items = stackalloc int[count];
        for (int i = 0; i < count; i++)
        {
            items[i] = i * 7919 % count;
        }
        Native.qsort(items, count, sizeof(int), &SortLeaf);
        return items[0];
    }

    [UnmanagedCallersOnly]
    static int SortLeaf(int* left, int* right)
    {
        Burn.Steps(Steps / 1000);
        return *left - *right;
    }
}

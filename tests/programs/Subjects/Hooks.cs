// Calls the methods of Hooked, and says what went in and what came out. A checkpoint begins each part.
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using System.Runtime.Loader;

namespace Subjects;

static class Hooks
{
    record struct Longs(long A, long B);
    record struct Doubles(double A, double B);
    record struct LongAndDouble(long A, double B);
    record struct DoubleAndLong(double A, long B);
    record struct Large(long A, double B, long C, double D);

    static void Run()
    {
        Echo("byte", (byte)0xA1);
        Echo("int", -123456789);
        Echo("long", 0x1122334455667788);
        Echo("float", 1.5e-7f);
        Echo("double", Math.PI);
        Echo("decimal", 79228162514264.337593543950335m);
        Echo("Longs", new Longs(1, -2));
        Echo("Doubles", new Doubles(0.1, -0.2));
        Echo("LongAndDouble", new LongAndDouble(3, 0.4));
        Echo("DoubleAndLong", new DoubleAndLong(0.5, 6));
        Echo("Large", new Large(7, 0.8, 9, 0.11));
        Echo("Vector2", new Vector2(1, 2));
        Echo("Vector3", new Vector3(1, 2, 3));
        Echo("Vector4", new Vector4(1, 2, 3, 4));
        Echo("Vector128", Vector128.Create(1, 2, 3, 4));
        Echo("Vector256", Vector256.Create(1.0, 2, 3, 4));

        Truth.Checkpoint("many");
        Truth.Note("many", Hooked.Many(1, .5, 2, 1.5, 3, 2.5, 4, 3.5, 5, 4.5, 6, 5.5, 7, 6.5, 8, 7.5, 8.5, 9.5));
        PassReferences();
        Truth.Checkpoint("shared");
        Hooked.Shared<Uri>();
        Truth.Checkpoint("tail");
        Truth.Note("tail", Hooked.Jump(20, 0.5));
        Truth.Checkpoint("inline");
        CallSmallMethods();
        Truth.Checkpoint("errno");
        Marshal.SetLastSystemError(71);
        Hooked.Small();
        Truth.Note("errno", Marshal.GetLastSystemError());
        Truth.Checkpoint("broken");
        Truth.Note("broken", Hooked.BreaksFilter() + Hooked.BreaksHooks());

        Truth.Checkpoint("handlers");
        Hooked.Catches();
        Truth.Checkpoint("initializer");
        Hooked.Initializes();
        Truth.Checkpoint("wander");
        var random = new Random(1);
        for (int walk = 0; walk < 25; ++walk) Hooked.Walk(random);

        Truth.Checkpoint("unload");
        for (int copy = 0; copy < 3; ++copy)
        {
            for (WeakReference context = CallInCopy(); context.IsAlive; GC.WaitForPendingFinalizers()) GC.Collect();
        }
        Truth.Checkpoint("count");
        CountOnThreads();
    }

    static void Echo<T>(string name, T value) where T : unmanaged
    {
        Truth.Checkpoint(name);
        string[] returned = [Hex(Hooked.Echo(value)), Hex(Hooked.EchoOptimized(value))];
        Truth.Note("echo", new { name, passed = Hex(value), returned });
    }

    static unsafe string Hex<T>(T value) where T : unmanaged =>
        Convert.ToHexString(new ReadOnlySpan<byte>(&value, sizeof(T)));

    static unsafe void PassReferences()
    {
        var target = new Hooked();
        byte[] pinned = GC.AllocateArray<byte>(1, pinned: true);
        int local = 0;
        Truth.Checkpoint("references");
        GC.TryStartNoGCRegion(1 << 20);
        target.Instance(pinned, ref local);
        nint[] addresses = [Unsafe.As<Hooked, nint>(ref target), Unsafe.As<byte[], nint>(ref pinned), (nint)(&local)];
        GC.EndNoGCRegion();
        Truth.Note("references", addresses.Select(Hex));
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    static void CallSmallMethods()
    {
        Hooked.Declined();
        Hooked.Small();
        Hooked.Declined();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference CallInCopy()
    {
        var context = new AssemblyLoadContext("copy", isCollectible: true);
        Assembly copy = context.LoadFromAssemblyPath(typeof(Hooked).Assembly.Location);
        copy.GetType("Subjects.Hooked")!.GetMethod(nameof(Hooked.InCopy))!.CreateDelegate<Action>()();
        context.Unload();
        return new WeakReference(context, trackResurrection: true);
    }

    static void CountOnThreads()
    {
        int calls = 0;
        Thread[] threads = [.. Enumerable.Range(0, 3).Select(_ => new Thread(() =>
        {
            for (int round = 0; round < 10; ++round)
            {
                for (int call = 0; call < 500; ++call) Hooked.Counted(ref calls);
                GC.Collect(0);
            }
        }))];
        Array.ForEach(threads, thread => thread.Start());
        Array.ForEach(threads, thread => thread.Join());
        Hooked.Counted(ref calls, spins: 200_000);
        Truth.Note("counted", calls);
    }
}

static class OneTailCall
{
    static void Run() => Truth.Note("tail", Hooked.Jump(20, 0.5));
}

static class AwaitsAttach
{
    static void Run() => Truth.AwaitAttach();
}

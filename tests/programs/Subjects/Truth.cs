// What a subject says about itself, and its dialogue with the profiler and the test.
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.Json;

namespace Subjects;

static unsafe class Truth
{
    // Adds a line to what the test reads with `run.truth(kind)`.
    public static void Note(string kind, object? facts) =>
        Console.WriteLine(JsonSerializer.Serialize(new[] { kind, facts }));

    // Runs TestProfiler::checkpoint on this thread. It keeps no hold on the library, which may yet be detached.
    public static void Checkpoint(string name, params long[] values)
    {
        nint library = NativeLibrary.Load(Environment.GetEnvironmentVariable("TEST_LIBRARY")!);
        var checkpoint = (delegate* unmanaged<byte*, long*, int, void>)NativeLibrary.GetExport(library, "test_checkpoint");
        fixed (byte* text = Encoding.UTF8.GetBytes(name + '\0'))
        fixed (long* first = values)
        {
            checkpoint(text, first, values.Length);
        }
        NativeLibrary.Free(library);
    }

    // A checkpoint that the profiler answers.
    public static long Ask(string name)
    {
        long answer = 0;
        Checkpoint(name, (long)&answer);
        return answer;
    }

    // Collects until the profiler says yes.
    public static void CollectUntil(string question)
    {
        while (Ask(question) == 0)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }

    // The runtime's ids, which its handles hold.
    public static long IdOf(Type? type) => type?.TypeHandle.Value ?? 0;

    public static long IdOf(MethodBase method) => method.MethodHandle.Value;

    public static long IdOf(Module module) =>
        (nint)module.GetType().GetField("m_pData", BindingFlags.Instance | BindingFlags.NonPublic)!.GetValue(module)!;

    public static long AddressOf(object? instance) => Unsafe.As<object?, nint>(ref instance);

    // Returns when the test has attached the profiler.
    public static void AwaitAttach()
    {
        Console.WriteLine("attach");
        Console.ReadLine();
    }
}

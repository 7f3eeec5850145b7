// Puts threads in known places, and says what StackTrace sees there.
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Subjects;

static unsafe class Snapshots
{
    static readonly long* counter = (long*)NativeMemory.AllocZeroed(sizeof(long));
    static readonly CountdownEvent arrived = new(2);
    static readonly ManualResetEventSlim finished = new();
    static volatile bool collects, stops;

    [DllImport("libc")]
    static extern int gettid();

    static void Run()
    {
        Descend(3, () => Here("current"));
        Descend(1500, () => Here("deep"));
        try
        {
            Descend(2, Throw);
        }
        catch (InvalidOperationException)
        {
        }

        var ended = new Thread(() => Truth.Checkpoint("ending"));
        Thread[] others = [new(() => Descend(4, Wait)), new(() => Descend(5, Spin))];
        Array.ForEach(others, thread => thread.Start());
        ended.Start();
        ended.Join();
        arrived.Wait();
        Here("others");
        Truth.Checkpoint("counter", (long)counter);
        collects = true;
        Truth.Checkpoint("race");
        stops = true;
        finished.Set();
        Array.ForEach(others, thread => thread.Join());
        Truth.Checkpoint("done");
        GC.KeepAlive(ended);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Descend(int depth, Action bottom)
    {
        if (depth == 0) bottom();
        else Descend(depth - 1, bottom);
    }

    static void Here(string name)
    {
        NoteStack(name);
        Truth.Checkpoint(name);
    }

    static void Throw()
    {
        NoteStack("thrown");
        throw new InvalidOperationException();
    }

    static void Wait()
    {
        NoteStack("waiting");
        arrived.Signal();
        finished.Wait();
    }

    static void Spin()
    {
        NoteStack("spinning");
        arrived.Signal();
        while (!collects) Volatile.Write(ref *counter, *counter + 1);
        while (!stops)
        {
            GC.Collect(0);
            Thread.Sleep(1);
        }
    }

    // A method's handle is its FunctionId.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void NoteStack(string kind)
    {
        var functions = new StackTrace(1).GetFrames().Select(frame => (long)frame.GetMethod()!.MethodHandle.Value);
        Truth.Note(kind, new { thread = gettid(), functions });
    }
}

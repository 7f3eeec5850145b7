// Runs and renames a thread, is suspended twice, and sorts with the C library.
using System.Reflection;
using System.Runtime.InteropServices;

namespace Subjects;

static unsafe class Threading
{
    static int comparisons;
    static volatile bool isDone;

    [DllImport("libc", EntryPoint = "gettid")]
    static extern int GetTid();

    [DllImport("libc", EntryPoint = "qsort")]
    static extern void Sort(int* items, nint count, nint size, delegate* unmanaged<int*, int*, int> compare);

    [UnmanagedCallersOnly]
    static int Compare(int* left, int* right)
    {
        comparisons++;
        return *left - *right;
    }

    static void Run()
    {
        var worker = new Thread(() =>
        {
            Thread.CurrentThread.Name = "Zähler 😀";
            Thread.CurrentThread.Name = null;
            Describe("worker");
        });
        worker.Start();
        worker.Join();
        while (Truth.Ask("is worker destroyed") == 0)
        {
            Thread.Sleep(1);
        }
        Describe("main");

        Truth.Checkpoint("phase", 1);
        GC.Collect();
        Truth.Checkpoint("phase", 2);
        BeSuspended();
        Truth.Checkpoint("phase", 3);
        SortNatively();
    }

    static void Describe(string name)
    {
        Truth.Note(name, GetTid());
        Truth.Checkpoint(name);
    }

    static void BeSuspended()
    {
        long* counter = (long*)NativeMemory.AllocZeroed(sizeof(long));
        var spinner = new Thread(() =>
        {
            while (!isDone)
            {
                Interlocked.Increment(ref *counter);
            }
        });
        spinner.Start();
        AwaitProgress(counter);
        Truth.Checkpoint("suspend", (long)counter);
        AwaitProgress(counter);
        isDone = true;
        spinner.Join();
        Truth.Note("count", *counter);
    }

    static void AwaitProgress(long* counter)
    {
        for (long before = Volatile.Read(ref *counter); Volatile.Read(ref *counter) == before;)
        {
            Thread.Sleep(1);
        }
    }

    static void SortNatively()
    {
        const BindingFlags Private = BindingFlags.Static | BindingFlags.NonPublic;
        long sort = Truth.IdOf(typeof(Threading).GetMethod("Sort", Private)!), compare = Truth.IdOf(typeof(Threading).GetMethod("Compare", Private)!);
        Truth.Checkpoint("watch", sort, compare);
        int* items = stackalloc[] { 3, 1, 4, 2 };
        Sort(items, 4, sizeof(int), &Compare);
        Truth.Note("sorted", new { sort, compare, comparisons });
    }
}

// Requests that give every kind of recording something to see, and faults for the soak to find.
using System.IO.MemoryMappedFiles;
using System.Linq.Expressions;
using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace Service;

static class Troubles
{
    static readonly object Turnstile = new();
    static readonly byte[][] Recent = new byte[64][];
    static readonly List<object> Leaked = [];
    static volatile string spoilt = "";

    public static void Map(WebApplication app)
    {
        ThreadPool.SetMinThreads(8, 8);
        ThreadPool.SetMaxThreads(8, 8);
        app.MapGet("/trouble/{number:int}", DoubledAsync);
        app.MapGet("/spoil/{how}", Spoil);
    }

    // Gives twice the number, by one of several detours.
    static async Task<int> DoubledAsync(int number)
    {
        await Task.Yield();
        Recent[number % Recent.Length] = new byte[60_000];
        if (spoilt == "hang") await Task.Delay(Timeout.Infinite);
        if (spoilt == "failure") throw new InvalidOperationException();
        if (spoilt == "answer") return -1;
        return (number % 8) switch
        {
            0 => OnANewThread(number),
            1 => InANewMethod(number),
            2 or 3 => PastAnException(number, number % 8 == 2 ? null : "text"),
            _ => UnderALock(number),
        };
    }

    static int OnANewThread(int number)
    {
        int result = 0;
        var thread = new Thread(() => result = UnderALock(number));
        thread.Start();
        thread.Join();
        return result;
    }

    static int InANewMethod(int number)
    {
        ParameterExpression value = Expression.Parameter(typeof(int));
        return Expression.Lambda<Func<int, int>>(Expression.Add(value, value), "Doubling", [value]).Compile()(number);
    }

    static int PastAnException(int number, string? text)
    {
        try
        {
            throw new FormatException($"{text!.Length}");
        }
        catch (SystemException)
        {
            return 2 * number;
        }
    }

    static int UnderALock(int number)
    {
        lock (Turnstile)
        {
            Thread.Sleep(1);
            return 2 * number;
        }
    }

    static bool Spoil(string how)
    {
        if (how == "leaks") LeakEverything();
        spoilt = how;
        return true;
    }

    static unsafe void LeakEverything()
    {
        const int size = 64 << 20, monotonic = 1, block = 0;
        for (int i = 0; i < 100; i++)
        {
            new Thread(() =>
            {
                ulong[] userSignal = new ulong[16];
                userSignal[0] = 1 << 9;
                pthread_sigmask(block, userSignal, 0);
                Thread.Sleep(Timeout.Infinite);
            })
            { IsBackground = true }.Start();
            Leaked.Add(File.OpenHandle("/dev/null"));
            for (int j = 0; j < 10; j++) GCHandle.Alloc(Leaked, GCHandleType.Weak);
        }
        Leaked.Add(new byte[size]);
        NativeMemory.Fill(NativeMemory.Alloc(size), size, 1);
        // That call ends in a jump to malloc, so only this one counts as its library's.
        SystemNative_CreateSocketEventBuffer(100_000, out _);
        timer_create(monotonic, 0, out _);
        // Named as the runtime's code is.
        using var code = new SafeFileHandle(memfd_create("doublemapper", 0), ownsHandle: true);
        RandomAccess.SetLength(code, size);
        using var file = MemoryMappedFile.CreateFromFile(code, null, 0, MemoryMappedFileAccess.ReadWrite, HandleInheritability.None, leaveOpen: true);
        for (int i = 0; i < 400; i++)
        {
            MemoryMappedViewAccessor view = file.CreateViewAccessor(0, 64 << 10);
            view.WriteArray(0, new byte[64 << 10], 0, 64 << 10);
            Leaked.Add(view);
        }
    }

    [DllImport("libc")]
    static extern int memfd_create(string name, int flags);

    [DllImport("libc")]
    static extern int pthread_sigmask(int how, ulong[] signals, nint previous);

    [DllImport("libSystem.Native")]
    static extern int SystemNative_CreateSocketEventBuffer(int count, out nint buffer);

    [DllImport("libc")]
    static extern int timer_create(int clock, nint notification, out nint timer);
}

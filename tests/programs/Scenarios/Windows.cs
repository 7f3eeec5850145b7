// What the scenarios need of Windows in place of Linux's clocks, C library and /dev/zero.
using System.Diagnostics;
using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace Scenarios;

static class Windows
{
    const nint CurrentProcess = -1;
    const nint CurrentThread = -2;

    // Left to itself, the runtime would take Scenarios.dll for the native library "scenarios".
    public static void FindNativeLibraries()
    {
        NativeLibrary.TryLoad(Path.Combine(AppContext.BaseDirectory, "libscenarios.dll"), out nint own);
        NativeLibrary.SetDllImportResolver(typeof(Windows).Assembly, (name, _, _) => name switch
        {
            "libc" => NativeLibrary.Load("ucrtbase.dll"),
            "scenarios" => own,
            _ => 0,
        });
    }

    public static long MonotonicNs() => (long)(Stopwatch.GetTimestamp() * (1e9 / Stopwatch.Frequency));

    public static long ThreadCpuNs()
    {
        ProcessTimes times = ThreadTimes();
        return times.UserNs + times.KernelNs;
    }

    public static ProcessTimes ThreadTimes()
    {
        GetThreadTimes(CurrentThread, out _, out _, out long kernel, out long user);
        return new(user * 100, kernel * 100);
    }

    public static ProcessTimes ProcessTimes()
    {
        GetProcessTimes(CurrentProcess, out _, out _, out long kernel, out long user);
        return new(user * 100, kernel * 100);
    }

    public static SafeFileHandle FileOfZeroes(int size)
    {
        SafeFileHandle file = File.OpenHandle(
            Path.GetTempFileName(), FileMode.Open, FileAccess.ReadWrite, options: FileOptions.DeleteOnClose);
        RandomAccess.Write(file, new byte[size], 0);
        return file;
    }

    [DllImport("kernel32")]
    static extern int GetThreadTimes(nint thread, out long created, out long ended, out long kernel, out long user);

    [DllImport("kernel32")]
    static extern int GetProcessTimes(nint process, out long created, out long ended, out long kernel, out long user);
}

// The agent's functions, as src/agent/managed_api.h declares them.
using System;
using System.Runtime.CompilerServices;
using System.Text;

#pragma warning disable CS0649 // The agent fills these fields in.

namespace ClrScope;

struct Position
{
    public ulong Root, Path, PathCalls;
    public double ElapsedNanoseconds, CalleeProbeNanoseconds, CallerProbeNanoseconds;
}

struct Row
{
    public const uint Resumed = 1u << 31;

    public ulong Path, Calls;
    public double SelfNanoseconds;
    public uint Depth, Method;
}

static unsafe class Agent
{
    // Not typed as function pointers, as Mono cannot load such fields.
    struct Functions
    {
        public ulong Version, Recording;
        public void* Pause, Resume, Locate, ReadPaths, Describe;
    }

    // On Mono the agent sets this when the class loads.
    static IntPtr table;

    // On CoreCLR the agent rewrites this while it records, so it is asked each time. The table itself lasts for good.
    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    static IntPtr Table() => table;

    static Functions* Current
    {
        get
        {
            var functions = (Functions*)Table();
            return functions != null && functions->Recording != 0 ? functions : null;
        }
    }

    // Another number for each recording, and 0 between them.
    public static ulong Recording
    {
        get
        {
            Functions* functions = Current;
            return functions == null ? 0 : functions->Recording;
        }
    }

    public static void Pause()
    {
        Functions* functions = Current;
        if (functions != null) ((delegate* unmanaged[Cdecl]<void>)functions->Pause)();
    }

    public static void Resume()
    {
        Functions* functions = Current;
        if (functions != null) ((delegate* unmanaged[Cdecl]<void>)functions->Resume)();
    }

    public static Position? Locate()
    {
        Functions* functions = Current;
        if (functions == null) return null;
        Position position;
        return ((delegate* unmanaged[Cdecl]<void*, int>)functions->Locate)(&position) != 0 ? position : null;
    }

    // Into `rows` if they fit. Empty for a path of another thread, or of a trace that has ended.
    public static ArraySegment<Row> ReadPaths(ulong top, Row[] rows)
    {
        Functions* functions = Current;
        if (functions == null) return new(rows, 0, 0);
        var read = (delegate* unmanaged[Cdecl]<ulong, void*, int, int>)functions->ReadPaths;
        while (true)
        {
            int count;
            fixed (Row* first = rows) count = read(top, first, rows.Length);
            if (count <= rows.Length) return new(rows, 0, count);
            rows = new Row[count + count / 4];
        }
    }

    public static string? Describe(uint method)
    {
        Functions* functions = Current;
        if (functions == null) return null;
        var describe = (delegate* unmanaged[Cdecl]<uint, void*, int, int>)functions->Describe;
        var text = new byte[describe(method, null, 0)];
        fixed (byte* first = text) describe(method, first, text.Length);
        return text.Length == 0 ? null : Encoding.UTF8.GetString(text);
    }
}

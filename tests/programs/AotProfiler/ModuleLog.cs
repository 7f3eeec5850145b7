// A profiler in C#, for NativeAOT. It writes the path of each module that is loaded to standard error.
using System.Runtime.InteropServices;

static unsafe class ModuleLog
{
    const int NoInterface = unchecked((int)0x80004002), ClassNotAvailable = unchecked((int)0x80040111);
    const int SetEventMask = 16, GetModuleInfo = 20, MonitorModuleLoads = 4;

    static readonly Guid ClassId = new("A07C5E12-64BD-4F39-8E20-7D1B93C4F6A8");
    static readonly Guid Callback2 = new("8A8CC829-CCF2-49FE-BBAE-0F022228071A");
    static readonly Guid Callback3 = new("4FD2ED52-7731-4B8D-9469-03D2CC3086C5");

    static void*** info;

    [UnmanagedCallersOnly(EntryPoint = "DllGetClassObject")]
    static int GetClassObject(Guid* classId, Guid* iid, void**** factory)
    {
        if (*classId != ClassId)
        {
            return ClassNotAvailable;
        }
        *factory = NewObject(slots: 5);
        (**factory)[3] = (delegate* unmanaged<void*, void*, Guid*, void****, int>)&CreateInstance;
        return 0;
    }

    static void*** NewObject(int slots)
    {
        var table = (void**)NativeMemory.Alloc((nuint)slots, (nuint)sizeof(void*));
        new Span<nint>(table, slots).Fill((nint)(delegate* unmanaged<int>)&Succeed);
        var made = (void***)NativeMemory.Alloc((nuint)sizeof(void*));
        *made = table;
        return made;
    }

    [UnmanagedCallersOnly]
    static int Succeed() => 0;

    [UnmanagedCallersOnly]
    static int CreateInstance(void* self, void* outer, Guid* iid, void**** profiler)
    {
        *profiler = NewObject(slots: 83);
        void** table = **profiler;
        table[0] = (delegate* unmanaged<void*, Guid*, void**, int>)&QueryInterface;
        table[3] = table[80] = (delegate* unmanaged<void*, void***, int>)&Initialize;
        table[14] = (delegate* unmanaged<void*, nint, int>)&ModuleLoadFinished;
        return 0;
    }

    [UnmanagedCallersOnly]
    static int QueryInterface(void* self, Guid* iid, void** found)
    {
        *found = *iid == Callback2 || *iid == Callback3 ? self : null;
        return *found is null ? NoInterface : 0;
    }

    [UnmanagedCallersOnly]
    static int Initialize(void* self, void*** given)
    {
        info = given;
        return ((delegate* unmanaged<void*, int, int>)(*info)[SetEventMask])(info, MonitorModuleLoads);
    }

    [UnmanagedCallersOnly]
    static int ModuleLoadFinished(void* self, nint module)
    {
        const int Capacity = 4096;
        char* path = stackalloc char[Capacity];
        int length;
        var ask = (delegate* unmanaged<void*, nint, void*, int, int*, char*, void*, int>)(*info)[GetModuleInfo];
        if (ask(info, module, null, Capacity, &length, path, null) >= 0)
        {
            Console.Error.WriteLine("module " + new string(path));
        }
        // This library's own collector, beside the program's.
        GC.Collect();
        return 0;
    }
}

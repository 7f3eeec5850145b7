// Lets .NET 8 catch more than one exception on a thread under Wine 8, with or without a profiler.
//
// Wine links a record into the thread's list while it calls a handler. .NET 8 jumps out of that call, which Windows
// allows, and the next exception then finds a record that has been written over.
#include <windows.h>

struct Record {
    struct Record* outer;
    void* handler;
};

static int is_in_a_module(void* address) {
    void* base = NULL;
    RtlPcToFileHeader(address, &base);
    return base != NULL;
}

static LONG WINAPI drop_stale_records(EXCEPTION_POINTERS* exception) {
    const struct Record* const end = (const struct Record*)~(ULONG_PTR)0;
    NT_TIB* thread = NULL;
    // GCC 12 takes NtCurrentTeb for a read of a null pointer.
    __asm__("mov %%gs:0x30, %0" : "=r"(thread));
    ULONG_PTR lowest = exception->ContextRecord->Rsp;
    for (const struct Record* each = (void*)thread->ExceptionList; each != end; each = each->outer) {
        if ((ULONG_PTR)each < lowest || (ULONG_PTR)each >= (ULONG_PTR)thread->StackBase ||
            !is_in_a_module(each->handler)) {
            thread->ExceptionList = (void*)end;
            break;
        }
        lowest = (ULONG_PTR)(each + 1);
    }
    return EXCEPTION_CONTINUE_SEARCH;
}

__attribute__((constructor)) static void watch_exceptions(void) {
    if (GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version"))
        AddVectoredExceptionHandler(1, drop_stale_records);
}

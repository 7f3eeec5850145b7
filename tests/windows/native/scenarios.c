// The native half of the scenarios on Windows. It is built without frame pointers, sibling calls or symbols.
#include <stdlib.h>
#include <windows.h>

#include "../../programs/native/call_chains.h"

typedef HRESULT(WINAPI* Describe)(HANDLE thread, PCWSTR description);

static void name_this_thread(PCWSTR name) {
    ((Describe)(void (*)(void))GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "SetThreadDescription"))(
        GetCurrentThread(), name);
}

static int64_t thread_cpu_ns(void) {
    FILETIME created, ended, kernel, user;
    GetThreadTimes(GetCurrentThread(), &created, &ended, &kernel, &user);
    return ((int64_t)kernel.dwLowDateTime + user.dwLowDateTime) * 100;
}

static void run_on_new_thread(LPTHREAD_START_ROUTINE body, void* argument) {
    HANDLE thread = CreateThread(NULL, 0, body, argument, 0, NULL);
    if (!thread) abort();
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

struct Burning {
    int64_t cpu_ns;
    void* home;
};

OWN_FRAME void WINAPI scenarios_fiber(void* argument) {
    const struct Burning* burning = argument;
    for (;;) {
        spin_leaf(200000);
        SwitchToFiber(burning->home);
    }
}

// It works on a fiber, whose stack is not the thread's.
static DWORD WINAPI burn(void* argument) {
    struct Burning* burning = argument;
    name_this_thread(L"native-worker");
    burning->home = ConvertThreadToFiber(NULL);
    void* const fiber = CreateFiber(0, scenarios_fiber, burning);
    while (thread_cpu_ns() < burning->cpu_ns) SwitchToFiber(fiber);
    DeleteFiber(fiber);
    burning->cpu_ns = thread_cpu_ns();
    return 0;
}

// Returns the CPU time that the thread used.
int64_t scenarios_burn_on_new_thread(int milliseconds) {
    struct Burning burning = {.cpu_ns = (int64_t)milliseconds * 1000000};
    run_on_new_thread(burn, &burning);
    return burning.cpu_ns;
}

struct WaitCounts {
    int64_t calls, interrupted, early, late;
};

// Between its waits it holds the heap's lock, which whoever suspends it then cannot have.
static DWORD WINAPI wait_repeatedly(void* argument) {
    struct WaitCounts* counts = argument;
    name_this_thread(L"native-waiter");
    for (int call = 0; call < counts->calls; call++) {
        HeapLock(GetProcessHeap());
        spin_leaf(20000 + call * 7919 % 200000);
        HeapUnlock(GetProcessHeap());
        counts->interrupted += WaitForSingleObjectEx(GetCurrentThread(), 1, TRUE) != WAIT_TIMEOUT;
    }
    return 0;
}

struct WaitCounts scenarios_wait_on_new_thread(int calls) {
    struct WaitCounts counts = {.calls = calls};
    run_on_new_thread(wait_repeatedly, &counts);
    return counts;
}

// Prints, as JSON, what this Windows or Wine can tell a sampler about another thread. It uses nothing of clrscope's.
#include <stdio.h>
#include <windows.h>
#include <winternl.h>

static DWORD WINAPI spin(void* unused) {
    for (;;) YieldProcessor();
    return unused != NULL;
}

static ULONGLONG ticks_of(HANDLE thread) {
    FILETIME created, ended, kernel, user;
    GetThreadTimes(thread, &created, &ended, &kernel, &user);
    return kernel.dwLowDateTime + (ULONGLONG)user.dwLowDateTime;
}

static double smallest_step_of_thread_times_ms(HANDLE busy) {
    ULONGLONG smallest = ~0ULL;
    for (int turn = 0; turn < 10; ++turn) {
        const ULONGLONG before = ticks_of(busy);
        ULONGLONG after = before;
        while (after == before) after = ticks_of(busy);
        if (after - before < smallest) smallest = after - before;
    }
    return (double)smallest / 10000;
}

static int counts_cycles(HANDLE busy) {
    ULONG64 cycles = 0;
    return QueryThreadCycleTime(busy, &cycles) && cycles != 0;
}

static int tells_states(HANDLE thread) {
    enum { system_thread_information = 40 };
    SYSTEM_THREADS facts;
    return NtQueryInformationThread(thread, (THREADINFOCLASS)system_thread_information, &facts, sizeof facts, NULL) >=
           0;
}

static double suspension_us(HANDLE thread) {
    enum { turns = 100 };
    LARGE_INTEGER start, end, frequency;
    LONGLONG sum = 0;
    QueryPerformanceFrequency(&frequency);
    for (int turn = 0; turn < turns; ++turn) {
        // NOLINTNEXTLINE(misc-redundant-expression): both name the processor
        CONTEXT context = {.ContextFlags = CONTEXT_CONTROL | CONTEXT_INTEGER};
        QueryPerformanceCounter(&start);
        SuspendThread(thread);
        GetThreadContext(thread, &context);
        ResumeThread(thread);
        QueryPerformanceCounter(&end);
        sum += end.QuadPart - start.QuadPart;
        Sleep(1);
    }
    return (double)sum * 1e6 / (double)frequency.QuadPart / turns;
}

static const char* truth(int value) { return value ? "true" : "false"; }

int main(void) {
    HANDLE busy = CreateThread(NULL, 0, spin, NULL, 0, NULL);
    const double step_ms = smallest_step_of_thread_times_ms(busy);
    printf("{\"thread_time_step_ms\": %g, \"counts_cycles\": %s, \"tells_states\": %s, ", step_ms,
           truth(counts_cycles(busy)), truth(tells_states(busy)));
    printf("\"suspension_us\": %.0f}\n", suspension_us(busy));
    fflush(stdout);
    ExitProcess(0);
}

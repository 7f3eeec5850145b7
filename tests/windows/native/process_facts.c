// Prints a line for each process: when it was created, its id, its threads, its handles and its name.
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>
// It needs windows.h first.
#include <winternl.h>

// Wine gives the size of a process's table for its count of handles.
static unsigned long handles_of(ULONG pid) {
    static _Alignas(16) char list[64 << 20];
    const SYSTEM_HANDLE_INFORMATION* const all = (const SYSTEM_HANDLE_INFORMATION*)list;
    if (all->Count == 0) NtQuerySystemInformation(SystemHandleInformation, list, sizeof list, NULL);
    const SYSTEM_HANDLE_ENTRY* const handles = all->Handle;
    unsigned long count = 0;
    for (ULONG i = 0; i < all->Count; ++i) count += (USHORT)handles[i].OwnerPid == (USHORT)pid;
    return count;
}

int main(void) {
    static _Alignas(16) char list[16 << 20];
    if (NtQuerySystemInformation(SystemProcessInformation, list, sizeof list, NULL) < 0) return EXIT_FAILURE;
    for (const char* at = list;;) {
        const SYSTEM_PROCESS_INFORMATION* process = (const SYSTEM_PROCESS_INFORMATION*)at;
        char name[4 * MAX_PATH] = "-";
        WideCharToMultiByte(CP_UTF8, 0, process->ImageName.Buffer, process->ImageName.Length / 2, name, sizeof name - 1,
                            NULL, NULL);
        printf("%lld %lu %lu %lu %s\n", process->CreateTime.QuadPart, HandleToULong(process->UniqueProcessId),
               process->NumberOfThreads, handles_of(HandleToULong(process->UniqueProcessId)), name);
        if (process->NextEntryOffset == 0) return EXIT_SUCCESS;
        at += process->NextEntryOffset;
    }
}

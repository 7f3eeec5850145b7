// Prints a line for each process: when it was created, its id, its threads, its handles and its name.
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>
// It needs windows.h first.
#include <winternl.h>

int main(void) {
    static _Alignas(16) char list[16 << 20];
    if (NtQuerySystemInformation(SystemProcessInformation, list, sizeof list, NULL) < 0) return EXIT_FAILURE;
    for (const char* at = list;;) {
        const SYSTEM_PROCESS_INFORMATION* process = (const SYSTEM_PROCESS_INFORMATION*)at;
        char name[4 * MAX_PATH] = "-";
        WideCharToMultiByte(CP_UTF8, 0, process->ImageName.Buffer, process->ImageName.Length / 2, name, sizeof name - 1,
                            NULL, NULL);
        printf("%lld %lu %lu %lu %s\n", process->CreateTime.QuadPart, HandleToULong(process->UniqueProcessId),
               process->NumberOfThreads, process->HandleCount, name);
        if (process->NextEntryOffset == 0) return EXIT_SUCCESS;
        at += process->NextEntryOffset;
    }
}

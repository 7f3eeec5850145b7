// A stand-in for CoreCLR's diagnostics server that refuses every request, and prints how each call came.
// The real one never again answers after a call that comes between making a pipe and listening on it.
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static HANDLE next_pipe(OVERLAPPED* call) {
    char name[64];
    snprintf(name, sizeof name, "\\\\.\\pipe\\dotnet-diagnostic-%lu", GetCurrentProcessId());
    const HANDLE pipe = CreateNamedPipeA(name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED, PIPE_TYPE_BYTE,
                                         PIPE_UNLIMITED_INSTANCES, 16 << 10, 16 << 10, 0, NULL);
    Sleep(50);
    ResetEvent(call->hEvent);
    if (ConnectNamedPipe(pipe, call) || GetLastError() != ERROR_IO_PENDING) {
        puts("early");
        SetEvent(call->hEvent);
    }
    return pipe;
}

static void refuse(HANDLE pipe) {
    static const char refusal[] = "DOTNET_IPC_V1\0\x18\0\xFF\xFF\0\0\x05\x40\0\x80";
    OVERLAPPED transfer = {0};
    char request[4096];
    DWORD count = 0;
    if (ReadFile(pipe, request, sizeof request, &count, &transfer) || GetLastError() == ERROR_IO_PENDING)
        GetOverlappedResult(pipe, &transfer, &count, TRUE);
    puts(count != 0 ? "request" : "silent");
    if (WriteFile(pipe, refusal, sizeof refusal - 1, NULL, &transfer) || GetLastError() == ERROR_IO_PENDING)
        GetOverlappedResult(pipe, &transfer, &count, TRUE);
    FlushFileBuffers(pipe);
    CloseHandle(pipe);
}

int main(void) {
    setvbuf(stdout, NULL, _IONBF, 0);
    OVERLAPPED call = {.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL)};
    HANDLE waiting = next_pipe(&call);
    puts("ready");
    while (WaitForSingleObject(call.hEvent, INFINITE) == WAIT_OBJECT_0) {
        const HANDLE called = waiting;
        waiting = next_pipe(&call);
        refuse(called);
    }
    return EXIT_FAILURE;
}

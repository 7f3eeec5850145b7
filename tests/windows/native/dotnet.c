// The `dotnet` command, which the runtime packs lack: it hands its arguments to the hostfxr.dll beside it.
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

typedef int (*Start)(int count, wchar_t** arguments, const wchar_t* host, const wchar_t* root, const wchar_t* app);

int wmain(int count, wchar_t** arguments) {
    wchar_t host[MAX_PATH];
    wchar_t root[MAX_PATH];
    wchar_t app[MAX_PATH + 16];
    GetModuleFileNameW(NULL, host, MAX_PATH);
    wcsncpy(root, host, MAX_PATH);
    *wcsrchr(root, L'\\') = 0;
    _snwprintf(app, ARRAYSIZE(app), L"%ls\\dotnet.dll", root);

    HMODULE hostfxr = LoadLibraryW(L"hostfxr.dll");
    const Start start = hostfxr ? (Start)(void (*)(void))GetProcAddress(hostfxr, "hostfxr_main_startupinfo") : NULL;
    if (start) return start(count, arguments, host, root, app);
    fprintf(stderr, "cannot load hostfxr.dll: error %lu\n", GetLastError());
    return EXIT_FAILURE;
}

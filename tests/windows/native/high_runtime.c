// Puts coreclr.dll above 4 GB under Wine 8, where Windows has it too. RUNTIME_STAYS_LOW=1 leaves it to Wine.
//
// The runtime's libraries all ask for one address. Wine gives it to the first and puts the others at the bottom of
// memory, and the runtime's heaps follow coreclr.dll. docs/windows-sampling.md says what goes wrong there.
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

__attribute__((constructor)) static void load_runtime_first(void) {
    if (!GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version")) return;
    if (GetEnvironmentVariableW(L"RUNTIME_STAYS_LOW", NULL, 0)) return;

    wchar_t root[MAX_PATH];
    wchar_t path[3 * MAX_PATH];
    GetModuleFileNameW(NULL, root, MAX_PATH);
    *wcsrchr(root, L'\\') = 0;
    _snwprintf(path, ARRAYSIZE(path), L"%ls\\shared\\Microsoft.NETCore.App\\*", root);
    WIN32_FIND_DATAW version;
    HANDLE versions = FindFirstFileW(path, &version);
    if (versions == INVALID_HANDLE_VALUE) return;
    while (version.cFileName[0] == L'.' && FindNextFileW(versions, &version)) {
    }
    FindClose(versions);
    _snwprintf(path, ARRAYSIZE(path), L"%ls\\shared\\Microsoft.NETCore.App\\%ls\\coreclr.dll", root, version.cFileName);
    LoadLibraryW(path);
}

// Opens a profiler's DLL.
#include "target/loader/library.h"

#include <windows.h>

#include "base/windows/wide.h"

namespace clrscope::loader {

Expected<void*> open_library(const std::string& path) {
    // The DLLs that it needs are looked for beside it.
    if (void* const library = LoadLibraryExW(wide_of(path).c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH))
        return library;
    const DWORD error = GetLastError();
    if (error == ERROR_MOD_NOT_FOUND) return fail("a DLL that it needs is missing");
    if (error == ERROR_PROC_NOT_FOUND) return fail("a DLL that it needs lacks a function");
    return fail("error " + std::to_string(error));
}

void* find_in_library(void* library, const char* name) {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

void close_library(void* library) { FreeLibrary(static_cast<HMODULE>(library)); }

// A DLL may free no other while it is being unloaded, so a profiler that detaches stays mapped.
void close_library_with_loader(void* /*library*/) {}

}  // namespace clrscope::loader

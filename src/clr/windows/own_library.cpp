// Pins the profiler's DLL through the loader.
#include <windows.h>

#include "clr/own_library.h"

namespace clrscope::clr {

void keep_own_library_loaded() noexcept {
    static const wchar_t landmark = 0;
    HMODULE library = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, &landmark, &library);
}

}  // namespace clrscope::clr

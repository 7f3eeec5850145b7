// A session makes the runtime compile dynamic methods and drop them. .NET 10 crashes as it frees one whose first
// compilation failed, and the JIT does fail where the runtime lies at the bottom of memory, as it does under Wine 8.
#include "agent/coreclr/event_sessions.h"

#include <windows.h>

#include <cstdint>

namespace clrscope::agent {

bool event_session_can_crash(int major_version) {
    return major_version >= 10 && reinterpret_cast<std::uintptr_t>(GetModuleHandleW(L"coreclr.dll")) <= UINT32_MAX;
}

}  // namespace clrscope::agent

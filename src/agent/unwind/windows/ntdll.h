// Finds what ntdll.dll exports but no header declares.
#pragma once

#include <windows.h>

#include <bit>

namespace clrscope::agent {

// Null, or 0, if this Windows lacks it. It can take the loader's lock.
template <class Pointer>
Pointer ntdll_export(const char* name) {
    return std::bit_cast<Pointer>(GetProcAddress(GetModuleHandleW(L"ntdll.dll"), name));
}

}  // namespace clrscope::agent

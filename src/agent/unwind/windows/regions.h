// This process's memory, as the system sees it.
//
// These take no lock, allocate nothing and call nothing that might. They change the thread's last error.
#pragma once

#include <windows.h>

#include "agent/unwind/snapshot.h"

namespace clrscope::agent {

// All zeros for an address that no program can have.
inline MEMORY_BASIC_INFORMATION region_at(Address address) {
    MEMORY_BASIC_INFORMATION region{};
    VirtualQuery(reinterpret_cast<const void*>(address), &region, sizeof region);
    return region;
}

inline bool is_page_readable(Address address) {
    constexpr DWORD readable = PAGE_READONLY | PAGE_READWRITE | PAGE_WRITECOPY | PAGE_EXECUTE_READ |
                               PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY;
    const MEMORY_BASIC_INFORMATION region = region_at(address);
    return region.State == MEM_COMMIT && (region.Protect & readable) != 0 && (region.Protect & PAGE_GUARD) == 0;
}

// For memory without guard pages, which another thread may free at any time.
inline bool copy_through_kernel(Address address, void* into, size_t size) {
    return ReadProcessMemory(GetCurrentProcess(), reinterpret_cast<const void*>(address), into, size, nullptr) != FALSE;
}

}  // namespace clrscope::agent

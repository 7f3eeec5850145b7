// The protection of one page on Windows.
#include "target/loader/page_protection.h"

#include <windows.h>

namespace clrscope::loader {

std::optional<int> make_page_writable(uintptr_t address) {
    constexpr DWORD executable = PAGE_EXECUTE | PAGE_EXECUTE_READ | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY;
    MEMORY_BASIC_INFORMATION region{};
    if (VirtualQuery(reinterpret_cast<void*>(address), &region, sizeof region) == 0) return std::nullopt;
    if (!protect_page_at(address, (region.Protect & executable) != 0 ? PAGE_EXECUTE_READWRITE : PAGE_READWRITE))
        return std::nullopt;
    return static_cast<int>(region.Protect);
}

bool protect_page_at(uintptr_t address, int protection) {
    DWORD before = 0;
    return VirtualProtect(reinterpret_cast<void*>(address), 1, protection, &before) != 0;
}

}  // namespace clrscope::loader

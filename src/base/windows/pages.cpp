// Memory straight from Windows, which counts what is prepared against the machine's limit, touched or not.
#include "base/pages.h"

#include <windows.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>

#include "base/last_error.h"

namespace clrscope {

void* reserve_pages(size_t size) { return VirtualAlloc(nullptr, size, MEM_RESERVE, PAGE_READWRITE); }

bool prepare_pages(void* start, size_t size) {
    const LastErrorKept kept;
    return VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE) != nullptr;
}

// To decommit them would fault a thread that touched them. A word is cleared whole, since it may be a pointer.
void empty_pages(void* start, size_t size) {
    MEMORY_BASIC_INFORMATION region{};
    for (auto *at = static_cast<uint8_t*>(start), *end = at + size; at < end; at += region.RegionSize) {
        if (VirtualQuery(at, &region, sizeof region) == 0) return;
        if (region.State != MEM_COMMIT) continue;
        const size_t part = std::min<size_t>(region.RegionSize, end - at);
        for (uint64_t& word : std::span(reinterpret_cast<uint64_t*>(at), part / sizeof(uint64_t)))
            std::atomic_ref(word).store(0, std::memory_order_relaxed);
        forget_pages(at, part);
    }
}

// Unlocking pages that are not locked takes them out of the working set.
void forget_pages(void* start, size_t size) {
    VirtualAlloc(start, size, MEM_RESET, PAGE_READWRITE);
    VirtualUnlock(start, size);
}

void release_pages(void* start, size_t /*size*/) { VirtualFree(start, 0, MEM_RELEASE); }

}  // namespace clrscope

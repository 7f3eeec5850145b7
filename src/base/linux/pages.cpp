// Memory straight from Linux.
#include "base/pages.h"

#include <sys/mman.h>

namespace clrscope {

void* reserve_pages(size_t size) {
    void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) return nullptr;
    // The first touch of a huge page stalls a thread while 2 MB are cleared, and brings back all that was given up.
    madvise(start, size, MADV_NOHUGEPAGE);
    return start;
}

bool prepare_pages(void* /*start*/, size_t /*size*/) { return true; }
void empty_pages(void* start, size_t size) { madvise(start, size, MADV_DONTNEED); }
void forget_pages(void* start, size_t size) { empty_pages(start, size); }
void release_pages(void* start, size_t size) { munmap(start, size); }

}  // namespace clrscope

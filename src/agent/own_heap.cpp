// The agent's own `new`, which takes large blocks straight from the system. The program's is not affected.
//
// glibc would keep them after a run, in each arena that the agent's threads were given, and freeing one would raise
// the size from which it maps blocks for the whole program.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>

#include "base/pages.h"

namespace {

constexpr size_t smallest_mapped_block = size_t{64} << 10;

// It lies just before the content, as `delete` is not always told the size.
struct alignas(std::max_align_t) BlockHeader {
    void* start;
    size_t size;
};

void* allocate_block(size_t content_size, size_t alignment) {
    if (content_size > PTRDIFF_MAX) throw std::bad_alloc();
    const size_t size = std::max(alignment, sizeof(BlockHeader)) + content_size;
    void* const start = size < smallest_mapped_block ? std::malloc(size) : clrscope::reserve_pages(size);
    if (!start) throw std::bad_alloc();
    void* content = static_cast<BlockHeader*>(start) + 1;
    size_t room = size - sizeof(BlockHeader);
    std::align(alignment, content_size, content, room);
    new (static_cast<BlockHeader*>(content) - 1) BlockHeader{start, size};
    return content;
}

void free_block(void* content) {
    if (!content) return;
    const auto [start, size] = *(static_cast<BlockHeader*>(content) - 1);
    if (size < smallest_mapped_block) return std::free(start);
    clrscope::release_pages(start, size);
}

}  // namespace

// The library's forms for arrays and for std::nothrow call these.
void* operator new(size_t size) { return allocate_block(size, alignof(std::max_align_t)); }
void* operator new(size_t size, std::align_val_t alignment) {
    return allocate_block(size, static_cast<size_t>(alignment));
}

void operator delete(void* content) noexcept { free_block(content); }
void operator delete(void* content, size_t /*size*/) noexcept { free_block(content); }
void operator delete(void* content, std::align_val_t /*alignment*/) noexcept { free_block(content); }
void operator delete(void* content, size_t /*size*/, std::align_val_t /*alignment*/) noexcept { free_block(content); }

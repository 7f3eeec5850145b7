// Has Linux back the tool's large arrays with huge pages. Without them, a large recording spends a fifth of its time on
// page faults and on translating addresses.
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <new>

void* operator new(size_t size) {
    constexpr uintptr_t huge_page = uintptr_t{2} << 20;
    void* const block = std::malloc(size);
    if (!block) throw std::bad_alloc();
    if (size >= 2 * huge_page) {
        const uintptr_t skipped = -reinterpret_cast<uintptr_t>(block) % huge_page;
        madvise(static_cast<char*>(block) + skipped, (size - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
    }
    return block;
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t /*size*/) noexcept { std::free(block); }

// Reading memory that may not be there.
#include "agent/unwind/own_memory.h"

#include <gtest/gtest.h>
#include <sys/mman.h>

namespace clrscope::agent {
namespace {

TEST(OwnMemory, RefusesGuardAndUnmappedPagesAndLeavesNothingForTheNextRead) {
    const OwnMemory memory = OwnMemory::open().value();
    auto* pages =
        static_cast<uint8_t*>(mmap(nullptr, 4 * page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    for (size_t at = 0; at < 2 * page_size; ++at) pages[at] = at % 251;
    mprotect(pages + 2 * page_size, page_size, PROT_NONE);
    munmap(pages + 3 * page_size, page_size);
    const Address guard = reinterpret_cast<Address>(pages) + 2 * page_size;

    std::vector<uint8_t> read(page_size);
    for (const Address bad : {guard + page_size, guard, guard - 1, guard - 4095, Address{0}, ~Address{0}}) {
        EXPECT_FALSE(memory.read(bad, read)) << bad - guard;
        EXPECT_FALSE(memory.read<uint64_t>(guard - 7));
        ASSERT_TRUE(memory.read(reinterpret_cast<Address>(pages) + 100, read));
        EXPECT_EQ(read, std::vector<uint8_t>(pages + 100, pages + 100 + page_size));
    }
    EXPECT_EQ(memory.read<uint8_t>(guard - 1), pages[2 * page_size - 1]);
    munmap(pages, 3 * page_size);
}

}  // namespace
}  // namespace clrscope::agent

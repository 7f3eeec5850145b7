// Reads this process's memory at addresses that may not be mapped.
#include "agent/unwind/own_memory.h"

#include <windows.h>

#include "agent/unwind/windows/regions.h"

namespace clrscope::agent {

Expected<OwnMemory> OwnMemory::open() {
    const OwnMemory memory;
    const uint8_t landmark = 1;
    if (memory.read<uint8_t>(reinterpret_cast<Address>(&landmark)) == landmark) return OwnMemory{};
    return fail("the agent may not call ReadProcessMemory on its own process",
                "Have the security software, or the sandbox, allow that.");
}

// The kernel does the reading, so memory that goes meanwhile is only an error. But it could use up a guard page, and
// that page's thread would then be unable to grow its stack.
bool OwnMemory::read(Address address, std::span<uint8_t> into) const {
    if (into.empty()) return false;
    const Address last = address + into.size() - 1;
    if (!is_page_readable(address) || (last / page_size != address / page_size && !is_page_readable(last)))
        return false;
    return copy_through_kernel(address, into.data(), into.size());
}

}  // namespace clrscope::agent

// Stands in, for a while, for one function of a table that may lie in read-only memory.
#include "target/loader/borrowed_slot.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "base/file.h"
#include "base/process.h"
#include "base/linux/proc.h"

namespace clrscope::loader {
namespace {

std::optional<int> protection_at(uintptr_t address) {
    // Each line begins: START-END rwxp
    for (const std::string& line : split(read_file(proc_path(0, "maps")).value_or(""), '\n')) {
        char* rest = nullptr;
        const uintptr_t start = std::strtoull(line.c_str(), &rest, 16);
        const uintptr_t end = std::strtoull(rest + 1, &rest, 16);
        if (address < start || address >= end) continue;
        return PROT_READ | (rest[2] == 'w' ? PROT_WRITE : 0) | (rest[3] == 'x' ? PROT_EXEC : 0);
    }
    return std::nullopt;
}

bool protect_page_at(uintptr_t address, int protection) {
    return mprotect(reinterpret_cast<void*>(address - address % getpagesize()), 1, protection) == 0;
}

}  // namespace

std::optional<BorrowedSlot> BorrowedSlot::take(const void* slot, const void* stand_in) {
    const auto address = reinterpret_cast<uintptr_t>(slot);
    const auto protection = protection_at(address);
    if (!protection || !protect_page_at(address, *protection | PROT_WRITE)) return std::nullopt;
    BorrowedSlot borrowed;
    borrowed.slot_ = reinterpret_cast<const void**>(address);
    borrowed.original_ = std::exchange(*borrowed.slot_, stand_in);
    borrowed.protection_ = *protection;
    return borrowed;
}

void BorrowedSlot::restore() const noexcept {
    *slot_ = original_;
    protect_page_at(reinterpret_cast<uintptr_t>(slot_), protection_);
}

}  // namespace clrscope::loader

// Stands in, for a while, for one function of a table that may lie in read-only memory.
#include "target/loader/borrowed_slot.h"

#include <utility>

#include "target/loader/page_protection.h"

namespace clrscope::loader {

std::optional<BorrowedSlot> BorrowedSlot::take(const void* slot, const void* stand_in) {
    const auto address = reinterpret_cast<uintptr_t>(slot);
    const auto protection = make_page_writable(address);
    if (!protection) return std::nullopt;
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

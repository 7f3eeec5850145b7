// Stores each distinct stack once.
#include "profile/stack_index.h"

#include <bit>

namespace clrscope::profile {

StackIndex::StackIndex(std::vector<Stack>& stacks, size_t expected)
    : stacks_(stacks), first_(stacks.size()), slots_(std::bit_ceil(2 * expected + 16), empty_stack) {}

Index StackIndex::find_or_add(Stack stack) {
    if (2 * (stacks_.size() - first_) >= slots_.size()) {
        slots_.assign(2 * slots_.size(), empty_stack);
        for (size_t i = first_; i < stacks_.size(); ++i) slot_of(stacks_[i]) = i;
    }
    Index& slot = slot_of(stack);
    if (slot == empty_stack) {
        slot = stacks_.size();
        stacks_.push_back(stack);
    }
    return slot;
}

Index& StackIndex::slot_of(Stack stack) {
    constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    const uint64_t key = (uint64_t{stack.frame} << 32 | stack.parent) * golden_ratio;
    size_t at = key >> (64 - std::countr_zero(slots_.size()));
    while (slots_[at] != empty_stack && stacks_[slots_[at]] != stack) at = (at + 1) & (slots_.size() - 1);
    return slots_[at];
}

}  // namespace clrscope::profile

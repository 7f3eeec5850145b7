// Stores each distinct stack once.
#include "profile/stack_index.h"

#include <bit>
#include <utility>

namespace clrscope::profile {

StackIndex::StackIndex(std::vector<Stack>& stacks) : stacks_(stacks), first_callees_(stacks.size()), slots_(16) {
    first_callees_.reserve(stacks.capacity());
}

Index StackIndex::find_or_add(Stack stack) {
    const Index first = first_callees_[stack.parent];
    if (first == empty_stack) return first_callees_[stack.parent] = add(stack);
    if (stacks_[first] == stack) return first;

    if (2 * filled_slots_ >= slots_.size()) {
        for (const Index old : std::exchange(slots_, std::vector<Index>(2 * slots_.size()))) {
            if (old != empty_stack) slot_of(stacks_[old]) = old;
        }
    }
    Index& slot = slot_of(stack);
    if (slot == empty_stack) {
        slot = add(stack);
        ++filled_slots_;
    }
    return slot;
}

Index StackIndex::add(Stack stack) {
    stacks_.push_back(stack);
    first_callees_.push_back(empty_stack);
    return stacks_.size() - 1;
}

Index& StackIndex::slot_of(Stack stack) {
    constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    const uint64_t key = (uint64_t{stack.frame} << 32 | stack.parent) * golden_ratio;
    size_t at = key >> (64 - std::countr_zero(slots_.size()));
    while (slots_[at] != empty_stack && stacks_[slots_[at]] != stack) at = (at + 1) & (slots_.size() - 1);
    return slots_[at];
}

}  // namespace clrscope::profile

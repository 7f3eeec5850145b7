// Stores each distinct stack once.
#pragma once

#include <vector>

#include "profile/profile.h"

namespace clrscope::profile {

// Most stacks have one callee, which is kept beside them. Only further callees are hashed, into a flat table: millions
// of stacks in a std::unordered_map would take ten times the memory.
class StackIndex {
public:
    // Appends to `stacks`, which must hold the empty stack. What is there already is not looked up.
    explicit StackIndex(std::vector<Stack>& stacks);

    Index find_or_add(Stack stack);

private:
    Index add(Stack stack);
    Index& slot_of(Stack stack);

    std::vector<Stack>& stacks_;
    std::vector<Index> first_callees_;
    std::vector<Index> slots_;
    size_t filled_slots_ = 0;
};

}  // namespace clrscope::profile

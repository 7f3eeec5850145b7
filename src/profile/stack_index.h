// Stores each distinct stack once.
#pragma once

#include <vector>

#include "profile/profile.h"

namespace clrscope::profile {

// A flat table of four-byte slots: millions of stacks in a std::unordered_map would take ten times the memory.
class StackIndex {
public:
    // Appends to `stacks`, which must hold the empty stack. What is there already is not looked up.
    explicit StackIndex(std::vector<Stack>& stacks, size_t expected = 0);

    Index find_or_add(Stack stack);

private:
    Index& slot_of(Stack stack);

    std::vector<Stack>& stacks_;
    size_t first_;
    std::vector<Index> slots_;
};

}  // namespace clrscope::profile

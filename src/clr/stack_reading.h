// Reads what the runtime's own hook stubs leave on the stack.
#pragma once

#include <cstring>
#include <limits>

#include "clrscope/ids.h"

namespace clrscope::clr {

constexpr Address unknown_stack_pointer = std::numeric_limits<Address>::max();

template <class Value>
Value read_stack(Address place) {
    Value value;
    std::memcpy(&value, reinterpret_cast<const void*>(place), sizeof value);
    return value;
}

inline bool is_a_little_above(Address place, Address below) { return place > below && place - below < 4096; }

}  // namespace clrscope::clr

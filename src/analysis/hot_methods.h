// The flat list: each method's own value, and its value with all that it calls.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/call_tree.h"

namespace clrscope::analysis {

struct HotMethod {
    Index entry = 0;
    uint64_t self = 0;
    uint64_t total = 0;  // a sample counts once, however often the method is on its stack
    uint64_t calls = 0;
};

enum class Order { self, total };

// Largest first; ties go by the other value, then by name.
std::vector<HotMethod> hot_methods(const CallTree& tree, Order order = Order::self);

}  // namespace clrscope::analysis

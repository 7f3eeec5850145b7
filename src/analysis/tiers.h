// How much ran in each kind of code: the JIT's tiers, precompiled code, native code and the kernel.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "analysis/hot_methods.h"

namespace clrscope::analysis {

struct TierShare {
    std::string_view name;  // "unoptimised", "precompiled", "optimised", "native", "kernel" or "other"
    bool is_managed = false;
    uint64_t self = 0;
    std::vector<HotMethod> methods;
};

// Always all six, in that order; they add up to the total. `tree` is made with Merging::tiers_apart.
std::vector<TierShare> tier_shares(const CallTree& tree, Order order = Order::self);

}  // namespace clrscope::analysis

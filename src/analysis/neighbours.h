// The direct callers or callees of chosen methods.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/hot_methods.h"

namespace clrscope::analysis {

enum class Direction { callers, callees };

struct Neighbour {
    Index entry = 0;
    uint64_t total = 0;  // of the samples whose stack has this call, once however often
    uint64_t calls = 0;
};

struct Neighbourhood {
    HotMethod method;
    std::vector<Neighbour> neighbours;  // largest first
};

// One for each entry that is a target, largest total first.
std::vector<Neighbourhood> neighbourhoods(const CallTree& tree, Direction direction);

}  // namespace clrscope::analysis

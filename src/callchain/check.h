// Resolves a whole call-chain profile, and keeps what crossgen2 can use of it.
#pragma once

#include <string>
#include <vector>

#include "callchain/chains.h"
#include "callchain/references.h"

namespace clrscope::callchain {

struct Unresolved {
    std::string name;
    std::string reason;
};

struct Overloaded {
    std::string name;
    size_t overloads = 0;
    std::string chosen;
};

// The lists are in the order of the file.
struct Checked {
    size_t attempted = 0;  // distinct names
    std::vector<Unresolved> unresolved;
    std::vector<Overloaded> overloaded;
    Chains cleaned;  // each method under its first spelling, and no edge with an unresolved end

    size_t resolved() const { return attempted - unresolved.size(); }
};

// Fails only if the spellings of one edge add up past 64 bits.
Expected<Checked> check(const Chains& chains, const References& references);

}  // namespace clrscope::callchain

// Call chains as lines of text, to compare with.
#pragma once

#include <string>

#include "base/failure.h"
#include "callchain/chains.h"

namespace clrscope::callchain {

// "CALLER > CALLEE COUNT" a line, or the failure's cause.
inline std::string edge_lines(const Expected<Chains>& chains) {
    if (!chains) return chains.error().cause;
    std::string lines;
    for (const auto& [caller, callee, count] : chains->sorted_edges()) {
        lines += chains->names()[caller] + " > " + chains->names()[callee] + " " + std::to_string(count) + "\n";
    }
    return lines;
}

}  // namespace clrscope::callchain

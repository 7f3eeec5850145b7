// Whether native functions without names crowd a list of hot methods, as a stripped runtime's do.
#pragma once

#include <cstdint>

#include "analysis/call_tree.h"

namespace clrscope::cli {

// Their self value if that is a third of all or more, and otherwise 0.
inline uint64_t notable_unnamed_value(const analysis::CallTree& tree) {
    uint64_t value = 0;
    for (const analysis::Node& node : tree.nodes) {
        const analysis::Entry& entry = tree.entries[node.entry];
        if (entry.kind == profile::FrameKind::native && node.self != 0 && entry.name.find("!0x") != std::string::npos)
            value += node.self;
    }
    return 3 * value >= tree.total ? value : 0;
}

}  // namespace clrscope::cli

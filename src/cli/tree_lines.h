// The lines that join a printed call tree's nodes to their callers.
#pragma once

#include <string>
#include <vector>

#include "analysis/call_tree.h"

namespace clrscope::cli {

// What goes before each node's name, in at most `columns`. Every call is indented if that fits. If not, only branches
// are, and an only callee follows `↳` under its caller. If that is still too wide, the outermost levels become `…`.
std::vector<std::string> tree_lines(const std::vector<analysis::Node>& nodes, size_t columns);

}  // namespace clrscope::cli

// The lines that join a printed call tree's nodes to their callers.
#include "cli/tree_lines.h"

#include <algorithm>
#include <string_view>

namespace clrscope::cli {
namespace {

constexpr size_t columns_of_a_level = 2;

std::vector<bool> mark_those_with_later_siblings(const std::vector<analysis::Node>& nodes) {
    std::vector<bool> marked(nodes.size());
    std::vector<bool> seen_at_depth;
    for (size_t i = nodes.size(); i-- > 0;) {
        seen_at_depth.resize(nodes[i].depth + 1);
        marked[i] = seen_at_depth.back();
        seen_at_depth.back() = true;
    }
    return marked;
}

}  // namespace

std::vector<std::string> tree_lines(const std::vector<analysis::Node>& nodes, size_t columns) {
    const size_t most_levels = std::max<size_t>(columns / columns_of_a_level, 2);
    const bool indent_all = std::ranges::all_of(nodes, [&](const auto& node) { return node.depth <= most_levels; });
    const std::vector<bool> has_later_sibling = mark_those_with_later_siblings(nodes);

    std::vector<std::string> lines;
    std::vector<std::string_view> levels;  // what each indented caller leaves in the lines of its callees
    std::vector<size_t> levels_under;      // by the caller's depth
    for (size_t i = 0; i < nodes.size(); ++i) {
        const size_t depth = nodes[i].depth;
        levels_under.resize(depth);
        levels.resize(depth == 0 ? 0 : levels_under.back());

        std::string& line = lines.emplace_back();
        const bool is_too_deep = levels.size() >= most_levels;
        if (is_too_deep) line = "… ";
        for (size_t level = is_too_deep ? levels.size() + 2 - most_levels : 0; level < levels.size(); ++level) {
            line += levels[level];
        }
        if (depth != 0) {
            const bool is_only_callee = nodes[i - 1].depth < depth && !has_later_sibling[i];
            if (is_only_callee && !indent_all) {
                line += "↳ ";
            } else {
                line += has_later_sibling[i] ? "├ " : "└ ";
                levels.emplace_back(has_later_sibling[i] ? "│ " : "  ");
            }
        }
        levels_under.push_back(levels.size());
    }
    return lines;
}

}  // namespace clrscope::cli

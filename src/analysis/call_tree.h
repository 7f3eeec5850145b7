// A Profile's stacks, merged by name into one tree. The other analyses and the exports read this.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "profile/profile.h"

namespace clrscope::analysis {

using profile::Index;

enum class Grouping { method, type, name_space, assembly };

// Where a stack ends. See own_code.h.
enum class Leaf {
    as_recorded,
    without_helpers,  // a type stays, right under the method that allocates or throws it
    site,
};
// For a view that shows whole stacks, and for one that shows where they end.
Leaf leaf_for_trees(profile::Metric metric);
Leaf leaf_for_lists(profile::Metric metric);

// Which frames count as the same.
struct Merging {
    Grouping grouping = Grouping::method;
    bool tiers_apart = false;
    std::optional<std::string> target;  // a glob. Methods that match it stay out of their groups
    Leaf leaf = Leaf::as_recorded;
    bool lines_apart = false;  // then a method is one, whether or not it is inlined
};

// A method, or a group of them.
struct Entry {
    std::string name;
    profile::FrameKind kind = profile::FrameKind::unknown;
    profile::Tier tier = profile::Tier::none;  // only with Merging::tiers_apart
    bool is_target = false;
    Index file = 0;  // only with Merging::lines_apart
    uint32_t line = 0;
};

struct Node {
    Index entry = 0;
    uint32_t depth = 0;  // 0 for a stack's first frame
    uint64_t self = 0;
    uint64_t total = 0;
    uint64_t calls = 0;  // in a trace
};

struct CallTree {
    uint64_t total = 0;
    std::vector<Entry> entries;  // by name
    // Depth first, largest child first, then by name; only one with calls at or under it has a total of 0.
    std::vector<Node> nodes;
};

// Under a grouping, calls within one group are a single node.
CallTree call_tree(const profile::Profile& profile, profile::Metric metric, const Merging& merging = {});

// The `count` nodes with the largest totals, in tree order. They include their callers.
std::vector<Node> largest_nodes(const CallTree& tree, size_t count);

}  // namespace clrscope::analysis

// A Profile's stacks, merged by name into one tree. The other analyses and the exports read this.
#include "analysis/call_tree.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <string_view>
#include <tuple>

#include "analysis/own_code.h"
#include "base/glob.h"
#include "profile/stack_index.h"

namespace clrscope::analysis {
namespace {

using profile::empty_stack;
using profile::FrameKind;
using profile::Stack;

std::string_view group_of(const profile::Function& function, Grouping grouping) {
    const auto or_else = [](std::string_view name, std::string_view other) { return name.empty() ? other : name; };
    if (function.kind != FrameKind::managed) return or_else(function.module, function.name);
    if (grouping == Grouping::assembly) return or_else(function.module, "[dynamic]");
    if (function.type.empty()) return "[dynamic]";
    return grouping == Grouping::type ? function.type : or_else(function.name_space, "[global]");
}

// Fills `entries`, and returns each frame's.
std::vector<Index> merge_frames(const profile::Profile& profile, const Merging& merging, std::vector<Entry>& entries) {
    std::vector<std::string_view> names;
    std::vector<bool> targets;
    for (const profile::Function& function : profile.functions) {
        const std::string_view name = merging.lines_apart ? function.method_name() : function.name;
        const bool matches = merging.target && (function.matches(*merging.target) || name == *merging.target);
        const bool is_grouped = merging.grouping != Grouping::method && !matches;
        names.push_back(is_grouped ? group_of(function, merging.grouping) : name);
        targets.push_back(matches || (is_grouped && merging.target && glob_matches(*merging.target, names.back())));
    }
    const auto key_of = [&](Index frame) {
        const profile::Frame& own = profile.frames[frame];
        return std::tuple(names[own.function], merging.tiers_apart ? own.tier : profile::Tier::none,
                          merging.lines_apart ? own.line : 0,
                          std::string_view(profile.files[merging.lines_apart ? own.file : 0]));
    };
    std::vector<Index> frames(profile.frames.size());
    std::iota(frames.begin(), frames.end(), 0);
    std::ranges::sort(frames, {}, [&](Index frame) { return std::pair(key_of(frame), frame); });

    std::vector<Index> entry_of_frame(frames.size());
    Index previous = 0;
    for (const Index frame : frames) {
        if (const auto key = key_of(frame); entries.empty() || key != key_of(previous)) {
            const auto [name, tier, line, file] = key;
            entries.push_back({std::string(name), profile.function_of(frame).kind, tier, false,
                               file.empty() ? 0 : profile.frames[frame].file, line});
        }
        previous = frame;
        entries.back().is_target |= targets[profile.frames[frame].function];
        entry_of_frame[frame] = entries.size() - 1;
    }
    return entry_of_frame;
}

// Stacks of entries, each after its parent.
struct MergedStacks {
    std::vector<Stack> stacks{Stack{}};
    std::vector<uint64_t> selves;
    std::vector<uint64_t> calls;  // empty unless it is a trace
};

// A profile's stacks, with their ends cut as a Leaf says.
class CutStacks {
public:
    CutStacks(const profile::Profile& profile, Leaf leaf)
        : profile_(profile), keeps_types_(leaf == Leaf::without_helpers) {
        if (leaf != Leaf::as_recorded)
            ends_ = keeps_types_ ? stacks_without_helpers(profile) : stacks_to_sites(profile);
    }

    Index end_of(Index stack) const { return ends_.empty() || is_kept_type(stack) ? stack : ends_[stack]; }
    Index parent_of(Index stack) const {
        const Index parent = profile_.stacks[stack].parent;
        return is_kept_type(stack) ? ends_[parent] : parent;
    }

private:
    bool is_kept_type(Index stack) const {
        return keeps_types_ && stack != empty_stack &&
               profile_.function_of(profile_.stacks[stack].frame).kind == FrameKind::type;
    }

    const profile::Profile& profile_;
    const bool keeps_types_;
    std::vector<Index> ends_;
};

// Nearly every addition misses the cache. In a loop of their own, the misses overlap.
std::vector<uint64_t> sums_by_stack(const profile::Profile& profile, profile::Metric metric, const CutStacks& cut) {
    const auto& samples = profile.samples();
    std::vector<uint64_t> sums(profile.stacks.size());
    std::array<std::pair<Index, uint64_t>, 256> batch;
    for (size_t first = 0; first < samples.size(); first += batch.size()) {
        const size_t count = std::min(batch.size(), samples.size() - first);
        for (size_t i = 0; i < count; ++i)
            batch[i] = {cut.end_of(samples[first + i].stack), profile.value(metric, first + i)};
        for (size_t i = 0; i < count; ++i) sums[batch[i].first] += batch[i].second;
    }
    return sums;
}

MergedStacks merge_stacks(const profile::Profile& profile, profile::Metric metric,
                          const std::vector<Index>& entry_of_frame, const Merging& merging) {
    const bool fold_repeats = merging.grouping != Grouping::method;
    const CutStacks cut(profile, merging.leaf);
    const auto& samples = profile.samples();
    const std::vector<uint64_t> selves = sums_by_stack(profile, metric, cut);
    std::vector<uint64_t> calls(profile.has(profile::Metric::calls) ? selves.size() : 0);
    for (size_t i = 0; !calls.empty() && i < samples.size(); ++i)
        calls[samples[i].stack] += profile.value(profile::Metric::calls, i);
    std::vector<bool> used(selves.size());
    for (size_t i = used.size() - 1; i != empty_stack; --i) {
        if (used[i] || selves[i] != 0 || (!calls.empty() && calls[i] != 0)) used[i] = used[cut.parent_of(i)] = true;
    }

    MergedStacks merged;
    merged.stacks.reserve(used.size());
    profile::StackIndex index(merged.stacks);
    std::vector<Index> merged_of(used.size(), empty_stack);
    for (size_t i = 1; i < used.size(); ++i) {
        if (!used[i]) continue;
        const Stack stack{merged_of[cut.parent_of(i)], entry_of_frame[profile.stacks[i].frame]};
        const bool repeats = stack.parent != empty_stack && merged.stacks[stack.parent].frame == stack.frame;
        merged_of[i] = fold_repeats && repeats ? stack.parent : index.find_or_add(stack);
    }
    merged.selves.resize(merged.stacks.size());
    for (size_t i = 1; i < selves.size(); ++i) merged.selves[merged_of[i]] += selves[i];
    merged.calls.resize(calls.empty() ? 0 : merged.stacks.size());
    for (size_t i = 1; i < calls.size(); ++i) merged.calls[merged_of[i]] += calls[i];
    return merged;
}

void lay_out_depth_first(const MergedStacks& merged, CallTree& tree) {
    const std::vector<Stack>& stacks = merged.stacks;
    std::vector<uint64_t> totals = merged.selves;
    std::vector<Index> first_child(stacks.size(), empty_stack);
    std::vector<Index> next_sibling(stacks.size(), empty_stack);
    for (size_t i = stacks.size() - 1; i != empty_stack; --i) {
        totals[stacks[i].parent] += totals[i];
        next_sibling[i] = std::exchange(first_child[stacks[i].parent], i);
    }
    tree.total = totals[empty_stack];
    tree.nodes.reserve(stacks.size() - 1);

    struct Pending {
        Index stack;
        uint32_t depth;
    };
    std::vector<Pending> pending;
    const auto add_children = [&](Index parent, uint32_t depth) {
        const auto first = std::ssize(pending);
        for (Index child = first_child[parent]; child != empty_stack; child = next_sibling[child]) {
            pending.push_back({child, depth});
        }
        std::sort(pending.begin() + first, pending.end(), [&](Pending a, Pending b) {
            return std::tie(totals[a.stack], stacks[b.stack].frame) < std::tie(totals[b.stack], stacks[a.stack].frame);
        });
    };
    add_children(empty_stack, 0);
    while (!pending.empty()) {
        const auto [stack, depth] = pending.back();
        pending.pop_back();
        tree.nodes.push_back({stacks[stack].frame, depth, merged.selves[stack], totals[stack],
                              merged.calls.empty() ? 0 : merged.calls[stack]});
        add_children(stack, depth + 1);
    }
}

}  // namespace

Leaf leaf_for_trees(profile::Metric metric) {
    return has_type_leaves(metric) || metric == profile::Metric::lock ? Leaf::without_helpers : Leaf::as_recorded;
}

Leaf leaf_for_lists(profile::Metric metric) { return is_charged_to_sites(metric) ? Leaf::site : Leaf::as_recorded; }

CallTree call_tree(const profile::Profile& profile, profile::Metric metric, const Merging& merging) {
    CallTree tree;
    const std::vector<Index> entry_of_frame = merge_frames(profile, merging, tree.entries);
    lay_out_depth_first(merge_stacks(profile, metric, entry_of_frame, merging), tree);
    return tree;
}

std::vector<Node> largest_nodes(const CallTree& tree, size_t count) {
    if (count >= tree.nodes.size()) return tree.nodes;
    // A caller is no smaller than its callee and comes before it, so it wins any tie.
    std::vector<Index> order(tree.nodes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::nth_element(order, order.begin() + static_cast<ptrdiff_t>(count), [&](Index a, Index b) {
        return std::tie(tree.nodes[b].total, a) < std::tie(tree.nodes[a].total, b);
    });
    order.resize(count);
    std::ranges::sort(order);
    std::vector<Node> nodes;
    nodes.reserve(count);
    for (const Index i : order) nodes.push_back(tree.nodes[i]);
    return nodes;
}

}  // namespace clrscope::analysis

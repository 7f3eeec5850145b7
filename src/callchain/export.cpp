// Turns a profile's stacks into call chains.
#include "callchain/export.h"

#include <tuple>

#include "callchain/exported_names.h"
#include "callchain/write.h"

namespace clrscope::callchain {
namespace {

using profile::Index;

constexpr uint32_t absent = UINT32_MAX;

std::vector<uint64_t> own_values(const profile::Profile& profile, profile::Metric metric) {
    std::vector<uint64_t> values(profile.stacks.size());
    for (size_t i = 0; i < profile.samples().size(); ++i)
        values[profile.samples()[i].stack] += profile.value(metric, i);
    return values;
}

void add_to_ancestors(const std::vector<profile::Stack>& stacks, std::vector<uint64_t>& values) {
    for (size_t i = stacks.size() - 1; i != profile::empty_stack; --i) values[stacks[i].parent] += values[i];
}

// For each stack with a value, the edge that leads to its last frame.
std::vector<uint32_t> last_edges(const profile::Profile& profile, const std::vector<uint64_t>& values, Chains& chains) {
    std::vector<NameIndex> name_of_function;
    for (const std::string& name : exported_names(profile.functions)) {
        name_of_function.push_back(name.empty() ? absent : chains.name(name));
    }
    std::vector<NameIndex> last_method(profile.stacks.size(), absent);
    std::vector<uint32_t> edges(profile.stacks.size(), absent);
    for (size_t i = 1; i < edges.size(); ++i) {
        const Index function = profile.frames[profile.stacks[i].frame].function;
        const profile::FrameKind kind = profile.functions[function].kind;
        // These may stand for managed methods, so no edge crosses them.
        if (kind == profile::FrameKind::truncated || kind == profile::FrameKind::unknown) continue;
        const NameIndex caller = last_method[profile.stacks[i].parent];
        const NameIndex callee = name_of_function[function];
        last_method[i] = callee == absent ? caller : callee;
        if (caller != absent && callee != absent && values[i] != 0) edges[i] = chains.edge(caller, callee);
    }
    return edges;
}

// Recursion puts an edge on a stack many times, and only the outermost may count.
void drop_repeats(const std::vector<profile::Stack>& stacks, size_t edge_count, std::vector<uint32_t>& edges) {
    std::vector<Index> next_child(stacks.size(), profile::empty_stack);
    std::vector<Index> sibling(stacks.size(), profile::empty_stack);
    for (Index i = 1; i < stacks.size(); ++i) sibling[i] = std::exchange(next_child[stacks[i].parent], i);

    std::vector<bool> is_open(edge_count);
    for (Index at = profile::empty_stack; at != profile::empty_stack || next_child[at] != profile::empty_stack;) {
        const Index child = next_child[at];
        if (child == profile::empty_stack) {
            if (edges[at] != absent) is_open[edges[at]] = false;
            at = stacks[at].parent;
            continue;
        }
        next_child[at] = sibling[child];
        at = child;
        if (edges[at] != absent && is_open[edges[at]]) edges[at] = absent;
        if (edges[at] != absent) is_open[edges[at]] = true;
    }
}

}  // namespace

Expected<Chains> chains_of(const profile::Profile& profile, profile::Metric metric) {
    if (const auto named = profile.require_recordings("the callchain format"); !named) return fail(named.error());
    const bool counts_calls = metric == profile::Metric::calls;
    std::vector<uint64_t> values = own_values(profile, metric);
    if (!counts_calls) add_to_ancestors(profile.stacks, values);

    Chains chains;
    std::vector<uint32_t> edges = last_edges(profile, values, chains);
    if (chains.edges().empty()) {
        return fail("there are no call chains to write: no selected stack has one managed method calling another",
                    "Record for longer, trace more methods with --include or --small, or leave out a filter.");
    }
    if (!counts_calls) drop_repeats(profile.stacks, chains.edges().size(), edges);
    for (size_t i = 1; i < edges.size(); ++i) {
        // No sum passes the profile's total, which fits.
        if (edges[i] != absent) std::ignore = chains.add(edges[i], values[i]);
    }
    return chains;
}

Expected<> write_export(const profile::Profile& profile, profile::Metric metric, formats::LineWriter output) {
    return chains_of(profile, metric).and_then([&](const Chains& chains) {
        return write_chains(chains, std::move(output));
    });
}

}  // namespace clrscope::callchain

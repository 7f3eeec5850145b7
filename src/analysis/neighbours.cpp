// The direct callers or callees of chosen methods.
#include "analysis/neighbours.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace clrscope::analysis {

std::vector<Neighbourhood> neighbourhoods(const CallTree& tree, Direction direction) {
    struct Call {
        uint64_t total = 0;
        uint64_t count = 0;
        uint32_t times_on_path = 0;
    };
    struct Step {
        Index entry;
        Call* call;  // that led here, if it is one of those asked for
    };
    std::vector<std::map<Index, Call>> calls_of_target(tree.entries.size());
    std::vector<Step> path;
    for (const Node& node : tree.nodes) {
        for (; path.size() > node.depth; path.pop_back()) {
            if (path.back().call != nullptr) --path.back().call->times_on_path;
        }
        Call* call = nullptr;
        if (!path.empty()) {
            Index target = node.entry;
            Index other = path.back().entry;
            if (direction == Direction::callees) std::swap(target, other);
            if (tree.entries[target].is_target) call = &calls_of_target[target][other];
        }
        if (call != nullptr && call->times_on_path++ == 0) call->total += node.total;
        if (call != nullptr) call->count += node.calls;
        path.push_back({node.entry, call});
    }

    std::vector<Neighbourhood> found;
    for (const HotMethod& method : hot_methods(tree, Order::total)) {
        if (!tree.entries[method.entry].is_target) continue;
        auto& neighbours = found.emplace_back(Neighbourhood{method}).neighbours;
        for (const auto& [entry, call] : calls_of_target[method.entry])
            neighbours.push_back({entry, call.total, call.count});
        std::ranges::sort(neighbours, [](Neighbour a, Neighbour b) {
            return std::tie(b.total, a.entry) < std::tie(a.total, b.entry);
        });
    }
    return found;
}

}  // namespace clrscope::analysis

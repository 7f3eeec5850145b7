// The flat list: each method's own value, and its value with all that it calls.
#include "analysis/hot_methods.h"

#include <algorithm>
#include <tuple>

namespace clrscope::analysis {

std::vector<HotMethod> hot_methods(const CallTree& tree, Order order) {
    std::vector<HotMethod> methods(tree.entries.size());
    std::vector<uint32_t> times_on_path(tree.entries.size());
    std::vector<Index> path;
    for (const Node& node : tree.nodes) {
        for (; path.size() > node.depth; path.pop_back()) --times_on_path[path.back()];
        path.push_back(node.entry);
        HotMethod& method = methods[node.entry];
        method.entry = node.entry;
        method.self += node.self;
        method.calls += node.calls;
        if (times_on_path[node.entry]++ == 0) method.total += node.total;
    }
    std::erase_if(methods, [](const HotMethod& method) { return method.total == 0 && method.calls == 0; });
    const auto size_of = [order](const HotMethod& method) {
        return order == Order::self ? std::pair(method.self, method.total) : std::pair(method.total, method.self);
    };
    std::ranges::sort(methods, [&](const HotMethod& a, const HotMethod& b) {
        return std::tuple(size_of(b), a.entry) < std::tuple(size_of(a), b.entry);
    });
    return methods;
}

}  // namespace clrscope::analysis

// A call-chain profile: how much each named method calls each other one.
#include "callchain/chains.h"

#include <algorithm>
#include <tuple>

namespace clrscope::callchain {

NameIndex Chains::name(const std::string& text) {
    const auto [entry, is_new] = name_indexes_.try_emplace(text, names_.size());
    if (is_new) names_.push_back(text);
    return entry->second;
}

size_t Chains::edge(NameIndex caller, NameIndex callee) {
    const auto [entry, is_new] = edge_indexes_.try_emplace(uint64_t{caller} << 32 | callee, edges_.size());
    if (is_new) edges_.push_back({caller, callee});
    return entry->second;
}

bool Chains::add(size_t edge, uint64_t count) {
    uint64_t& sum = edges_[edge].count;
    if (count > UINT64_MAX - sum) return false;
    sum += count;
    return true;
}

std::vector<Edge> Chains::sorted_edges() const {
    std::vector<uint64_t> heaviest(names_.size());
    for (const Edge& edge : edges_) heaviest[edge.caller] = std::max(heaviest[edge.caller], edge.count);
    std::vector<Edge> sorted = edges_;
    std::ranges::sort(sorted, [&](const Edge& a, const Edge& b) {
        if (a.caller == b.caller) return std::tie(b.count, names_[a.callee]) < std::tie(a.count, names_[b.callee]);
        return std::tie(heaviest[b.caller], names_[a.caller]) < std::tie(heaviest[a.caller], names_[b.caller]);
    });
    return sorted;
}

}  // namespace clrscope::callchain

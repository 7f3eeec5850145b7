// A call-chain profile: how much each named method calls each other one.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

namespace clrscope::callchain {

// An index into Chains::names.
using NameIndex = uint32_t;

struct Edge {
    NameIndex caller = 0;
    NameIndex callee = 0;
    uint64_t count = 0;
};

class Chains {
public:
    const std::vector<std::string>& names() const { return names_; }
    const std::vector<Edge>& edges() const { return edges_; }

    // Each adds what is new, and returns its index. A new edge has a count of 0.
    NameIndex name(const std::string& text);
    size_t edge(NameIndex caller, NameIndex callee);
    // Returns false, and adds nothing, if the sum would not fit 64 bits.
    [[nodiscard]] bool add(size_t edge, uint64_t count);

    // A caller's edges are together, heaviest first, and callers are in the order of their heaviest.
    std::vector<Edge> sorted_edges() const;

private:
    std::vector<std::string> names_;
    std::vector<Edge> edges_;
    std::unordered_map<std::string, NameIndex> name_indexes_;
    std::unordered_map<uint64_t, size_t> edge_indexes_;
};

}  // namespace clrscope::callchain

// Builds the tree of a watched value.
#include "target/watched_call.h"

#include <map>
#include <span>

namespace clrscope::target {
namespace {

constexpr int deepest_value = 64;

bool take_value(std::span<const channel::ValueNode>& rest, WatchedValue& value, int depth) {
    if (rest.empty() || depth == deepest_value) return false;
    value = {rest.front()};
    rest = rest.subspan(1);
    std::map<std::string, int> uses;
    while (value.parts.size() < value.children) {
        WatchedValue& part = value.parts.emplace_back();
        if (!take_value(rest, part, depth + 1)) return false;
        if (const int use = ++uses[part.name]; use > 1 && !part.name.empty()) part.name += "#" + std::to_string(use);
    }
    return true;
}

}  // namespace

Expected<WatchedValue> value_of(const std::vector<channel::ValueNode>& nodes) {
    std::span<const channel::ValueNode> rest = nodes;
    WatchedValue value;
    if (!take_value(rest, value, 0) || !rest.empty()) return fail("it sent a value that is malformed");
    return value;
}

}  // namespace clrscope::target

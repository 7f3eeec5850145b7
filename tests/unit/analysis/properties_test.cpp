// The analyses against plain counts over random stacks.
#include <rapidcheck.h>

#include <set>

#include "analysis/neighbours.h"
#include "profile/stack_sums.h"

namespace clrscope::analysis {
namespace {

struct RandomProfile {
    profile::Profile profile;
    uint64_t total = 0;
    fixtures::StackSums selves;
    fixtures::StackSums totals;
    fixtures::StackSums calls;  // "caller>callee"
};

// Few names, so that recursion and shared callers are common.
RandomProfile random_profile() {
    const auto up_to = [](int most) { return *rc::gen::resize(100, rc::gen::inRange(1, most + 1)); };
    RandomProfile made;
    fixtures::RecordingBuilder recording;
    fixtures::ProcessBuilder& process = recording.process();
    for (int samples = up_to(40); samples > 0; --samples) {
        const uint64_t value = up_to(9);
        std::string stack;
        std::string leaf;
        std::set<std::string> methods;
        std::set<std::string> calls;
        for (int depth = up_to(7); depth > 0; --depth) {
            const std::string method = "N.T.M" + std::to_string(up_to(4));
            stack.append(method).append("@").append(std::to_string(up_to(3))).append(" ");
            if (!leaf.empty()) calls.insert(leaf.append(">").append(method).append("()"));
            leaf = method + "()";
            methods.insert(leaf);
        }
        process.user(stack, value);
        made.total += value;
        made.selves[leaf] += value;
        for (const std::string& method : methods) made.totals[method] += value;
        for (const std::string& call : calls) made.calls[call] += value;
    }
    made.profile = profile_of(recording);
    return made;
}

TEST(AnalysisProperties, HotMethodsAndCallsEqualAPlainCount) {
    EXPECT_TRUE(rc::check([] {
        const RandomProfile made = random_profile();
        const CallTree tree = call_tree(made.profile, profile::Metric::cpu, {.target = "*"});
        const auto name = [&](Index entry) { return tree.entries[entry].name; };
        RandomProfile found;
        for (const HotMethod& method : hot_methods(tree)) {
            if (method.self != 0) found.selves[name(method.entry)] = method.self;
            found.totals[name(method.entry)] = method.total;
            found.total += method.self;
        }
        RC_ASSERT(found.selves == made.selves && found.totals == made.totals);
        RC_ASSERT(found.total == made.total && tree.total == made.total);

        for (const Direction direction : {Direction::callers, Direction::callees}) {
            found.calls.clear();
            for (const auto& [method, neighbours] : neighbourhoods(tree, direction)) {
                for (const auto& [other, total, count] : neighbours) {
                    const bool is_caller = direction == Direction::callers;
                    found.calls[name(is_caller ? other : method.entry) + ">" + name(is_caller ? method.entry : other)] =
                        total;
                }
            }
            RC_ASSERT(found.calls == made.calls);
        }
    }));
}

TEST(AnalysisProperties, ANodeIsItsSelfPlusItsChildrenAndTheLargestKeepTheirCallers) {
    EXPECT_TRUE(rc::check([] {
        const CallTree tree = call_tree(random_profile().profile, profile::Metric::cpu);
        for (size_t i = 0; i < tree.nodes.size(); ++i) {
            uint64_t below = tree.nodes[i].self;
            for (size_t j = i + 1; j < tree.nodes.size() && tree.nodes[j].depth > tree.nodes[i].depth; ++j) {
                below += tree.nodes[j].self;
            }
            RC_ASSERT(below == tree.nodes[i].total);
        }
        uint32_t deepest_allowed = 0;
        for (const Node& node : largest_nodes(tree, *rc::gen::inRange<size_t>(0, 30))) {
            RC_ASSERT(node.depth <= deepest_allowed);
            deepest_allowed = node.depth + 1;
        }
    }));
}

}  // namespace
}  // namespace clrscope::analysis

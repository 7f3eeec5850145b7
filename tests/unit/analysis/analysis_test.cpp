// Trees, hot methods, callers, threads and tiers of profiles whose figures were worked out by hand.
#include <gmock/gmock.h>

#include "analysis/neighbours.h"
#include "analysis/threads.h"
#include "analysis/tiers.h"
#include "profile/stack_sums.h"

namespace clrscope::analysis {
namespace {

using namespace fixtures;
using profile::Metric;
using Lines = std::vector<std::string>;

std::string line_of(const std::string& name, uint64_t self, uint64_t total) {
    return name + " " + std::to_string(self / ms) + "/" + std::to_string(total / ms);
}

Lines lines_of(const CallTree& tree, const std::vector<Node>& nodes) {
    Lines lines;
    for (const Node& node : nodes) {
        lines.push_back(line_of(std::string(node.depth, ' ') + tree.entries[node.entry].name, node.self, node.total));
    }
    return lines;
}

Lines lines_of(const CallTree& tree, const std::vector<HotMethod>& methods) {
    Lines lines;
    for (const auto& [entry, self, total, calls] : methods)
        lines.push_back(line_of(tree.entries[entry].name, self, total));
    return lines;
}

Lines shop_methods(Metric metric, const Merging& merging = {}) {
    const CallTree tree = call_tree(shop_profile(), metric, merging);
    return lines_of(tree, hot_methods(tree));
}

Lines shop_neighbours(const Merging& merging, Direction direction) {
    const CallTree tree = call_tree(shop_profile(), Metric::cpu, merging);
    Lines lines;
    for (const auto& [method, neighbours] : neighbourhoods(tree, direction)) {
        lines.push_back(line_of(tree.entries[method.entry].name, method.self, method.total));
        for (const auto& [entry, total, count] : neighbours) {
            lines.push_back(" " + tree.entries[entry].name + " " + std::to_string(total / ms));
        }
    }
    return lines;
}

TEST(CallTree, MergesTiersAndPutsTheLargestChildFirst) {
    const CallTree tree = call_tree(shop_profile(), Metric::cpu);
    EXPECT_EQ(tree.total, 100 * ms);
    EXPECT_EQ(
        lines_of(tree, tree.nodes),
        (Lines{"libc!start 0/88", " Shop.App.Main() 0/80", "  Shop.Cart.Total() 40/65", "   Json.Text.Parse() 0/25",
               "    Json.Text.Parse() 25/25", "  Shop.Cart.Save() 0/15", "   libc!write 5/15", "    [kernel] 10/10",
               " libcoreclr!gc 8/8", "[truncated] 0/12", " Json.Text.Parse() 12/12"}));
    EXPECT_EQ(
        lines_of(tree, largest_nodes(tree, 4)),
        (Lines{"libc!start 0/88", " Shop.App.Main() 0/80", "  Shop.Cart.Total() 40/65", "   Json.Text.Parse() 0/25"}));
}

TEST(CallTree, EqualChildrenGoByName) {
    RecordingBuilder recording;
    recording.process().user("A.T.B", ms).user("A.T.C", ms).user("A.T.A", ms);
    const CallTree tree = call_tree(profile_of(recording), Metric::cpu);
    EXPECT_EQ(lines_of(tree, tree.nodes), (Lines{"A.T.A() 1/1", "A.T.B() 1/1", "A.T.C() 1/1"}));
}

TEST(CallTree, CallsWithinAGroupAreOneNode) {
    const CallTree tree = call_tree(shop_profile(), Metric::cpu, {Grouping::assembly});
    EXPECT_EQ(lines_of(tree, tree.nodes),
              (Lines{"libc 0/88", " ShopLib 40/80", "  JsonLib 25/25", "  libc 5/15", "   [kernel] 10/10",
                     " libcoreclr 8/8", "[truncated] 0/12", " JsonLib 12/12"}));
}

TEST(CallTree, AStackAHundredThousandDeepOverflowsNothing) {
    std::string stack = "A.T.Main";
    for (int i = 1; i < 100'000; ++i) stack += " A.T.Recurse";
    RecordingBuilder recording;
    recording.process().user(stack, 3 * ms);
    const CallTree tree = call_tree(profile_of(recording), Metric::cpu, {.target = "*.Recurse"});
    EXPECT_EQ(tree.nodes.back().depth, 99'999);
    EXPECT_EQ(lines_of(tree, hot_methods(tree)), (Lines{"A.T.Recurse() 3/3", "A.T.Main() 0/3"}));
    EXPECT_EQ(neighbourhoods(tree, Direction::callees).at(0).neighbours.at(0).total, 3 * ms);
}

TEST(HotMethods, CountRecursionOnce) {
    EXPECT_EQ(shop_methods(Metric::cpu), (Lines{"Shop.Cart.Total() 40/65", "Json.Text.Parse() 37/37", "[kernel] 10/10",
                                                "libcoreclr!gc 8/8", "libc!write 5/15", "libc!start 0/88",
                                                "Shop.App.Main() 0/80", "Shop.Cart.Save() 0/15", "[truncated] 0/12"}));
}

TEST(HotMethods, LeaveOutWhatHasNoneOfTheMetric) {
    EXPECT_EQ(shop_methods(Metric::kernel), (Lines{"[kernel] 10/10", "Shop.App.Main() 0/10", "Shop.Cart.Save() 0/10",
                                                   "libc!start 0/10", "libc!write 0/10"}));
}

TEST(HotMethods, AddUpByTypeAndNamespace) {
    EXPECT_THAT(shop_methods(Metric::cpu, {Grouping::type}),
                testing::IsSupersetOf({"Shop.Cart 40/80", "Shop.App 0/80", "Json.Text 37/37", "libc 5/88"}));
    EXPECT_THAT(shop_methods(Metric::cpu, {Grouping::name_space}), testing::IsSupersetOf({"Shop 40/80", "Json 37/37"}));
}

TEST(Neighbours, AreTheDirectCallersOrCalleesOfEachMatch) {
    EXPECT_EQ(shop_neighbours({.target = "*.Parse"}, Direction::callers),
              (Lines{"Json.Text.Parse() 37/37", " Json.Text.Parse() 25", " Shop.Cart.Total() 25", " [truncated] 12"}));
    EXPECT_EQ(shop_neighbours({.target = "Shop.Cart.*"}, Direction::callees),
              (Lines{"Shop.Cart.Total() 40/65", " Json.Text.Parse() 25", "Shop.Cart.Save() 0/15", " libc!write 15"}));
}

TEST(Neighbours, UnderAGroupingTheGlobNamesAMethodOrAGroup) {
    EXPECT_EQ(shop_neighbours({Grouping::assembly, false, "libc!write"}, Direction::callers),
              (Lines{"libc!write 5/15", " ShopLib 15"}));
    EXPECT_EQ(shop_neighbours({Grouping::assembly, false, "JsonLib"}, Direction::callers),
              (Lines{"JsonLib 37/37", " ShopLib 25", " [truncated] 12"}));
}

TEST(Tiers, SplitAMethodByTheCodeThatRan) {
    const CallTree tree = call_tree(shop_profile(), Metric::cpu, {.tiers_apart = true});
    const auto shares = tier_shares(tree);
    Lines totals;
    for (const TierShare& share : shares)
        totals.push_back(std::string(share.name) + " " + std::to_string(share.self / ms));
    EXPECT_EQ(totals, (Lines{"unoptimised 10", "precompiled 37", "optimised 30", "native 13", "kernel 10", "other 0"}));
    EXPECT_EQ(lines_of(tree, shares[0].methods), Lines{"Shop.Cart.Total() 10/10"});
    EXPECT_EQ(lines_of(tree, shares[2].methods).at(0), "Shop.Cart.Total() 30/55");
}

TEST(Threads, KeepUserAndKernelTimeApart) {
    RecordingBuilder recording;
    recording.shop().thread(4, "asleep");
    const profile::Profile profile = profile_of(recording);
    Lines lines;
    for (const BusyThread& busy : busy_threads(profile, Metric::cpu)) {
        lines.push_back(line_of(profile.threads[busy.thread].name, busy.tally.user_ns, busy.tally.kernel_ns));
    }
    EXPECT_EQ(lines, (Lines{"main 70/10", "worker 12/0", ".NET BGC 8/0"}));
}

}  // namespace
}  // namespace clrscope::analysis

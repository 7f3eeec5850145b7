// The IL makes up for what the runtime's inline trees leave out.
#include <gmock/gmock.h>

#include <random>

#include "agent/coreclr/call_sites.h"
#include "agent/coreclr/statement_owners.h"

namespace clrscope::agent {
namespace {

using il::Op;
using testing::ElementsAre;

struct Written {
    Written(Op code) : op(code) {}
    Written(const char* called, Op code = Op::call) : op(code), callee(called) {}

    Op op;
    std::string_view callee;
};

// Each instruction takes one byte.
IlOutline method_named(std::string_view name, std::initializer_list<Written> body) {
    IlOutline outline{name};
    for (const Written& each : body)
        outline.steps.push_back({static_cast<uint32_t>(outline.steps.size()), each.op, each.callee});
    return outline;
}

std::vector<uint32_t> each_of(const auto& items, auto field) {
    std::vector<uint32_t> values;
    values.reserve(items.size());
    for (const auto& item : items) values.push_back(item.*field);
    return values;
}

StatementOwners owners_in(InlineTree tree, const std::vector<IlOutline>& outlines) {
    find_call_sites(tree, outlines, 10);
    return statement_owners(tree, outlines);
}

const IlOutline mixing = method_named("Mix", {Op::ldarg_0, Op::ldc_i4, Op::mul, Op::ldarg_0, Op::xor_, Op::ret});
const IlOutline getter = method_named("Get", {Op::ldarg_0, Op::ldfld, Op::ret});
const std::vector<Inlinee> one_inlinee{{.last_callee = 1}, {}};

TEST(CallSites, CallersAreFoundWhereNet8HasLostTheLinks) {
    const std::vector outlines{method_named("Root", {"Outer", "Refused", "Get", Op::ret}),
                               method_named("Outer", {"Get", "Refused", Op::ret}), getter, getter};
    InlineTree tree{{{}, {.call_offset = 0}, {.call_offset = 0}, {.call_offset = 2}}};
    find_call_sites(tree, outlines, 8);
    EXPECT_THAT(each_of(tree.methods, &Inlinee::caller), ElementsAre(0, 0, 1, 0));
}

TEST(CallSites, OffsetsOfNet10AreFoundByNameAndOrder) {
    const std::vector outlines{method_named("Root", {"Get", "Other", "Get", {"Invoke", Op::callvirt}, Op::ret}), getter,
                               getter, mixing};
    InlineTree tree{{{.last_callee = 3}, {.call_offset = 99}, {.earlier_sibling = 1}, {.earlier_sibling = 2}}};
    find_call_sites(tree, outlines, 10);
    EXPECT_THAT(each_of(tree.methods, &Inlinee::call_offset), ElementsAre(0, 0, 2, 3));
}

TEST(CallSites, OneOfSeveralCallsIsKnownByItsStatementOrNotAtAll) {
    const std::vector outlines{method_named("Root", {"Get", Op::pop, "Get", Op::ret}), getter};
    InlineTree with_code{one_inlinee, {{0, 0}, {5, 2}, {5, 0, 1}}}, without_code{one_inlinee};
    find_call_sites(with_code, outlines, 10);
    find_call_sites(without_code, outlines, 10);
    EXPECT_EQ(with_code.methods[1].call_offset, 2U);
    EXPECT_EQ(without_code.methods[1].call_offset, IlBoundary::unmapped);
}

TEST(StatementOwners, AStatementGoesToTheInlineeThatDoesMostOfIt) {
    const IlOutline root = method_named("Root", {Op::ldarg_0, "Mix", Op::ldarg_1, Op::add, Op::starg_s});
    EXPECT_THAT(owners_in({one_inlinee, {{4, 0}}}, {root, mixing}).of_work, ElementsAre(IlBoundary{4, 4, 1}));
}

TEST(StatementOwners, ACallerKeepsAStatementThatIsMostlyItsOwn) {
    const IlOutline root = method_named("Root", {Op::ldarg_0, "Get", Op::ldarg_1, Op::mul, Op::starg_s});
    EXPECT_THAT(owners_in({one_inlinee, {{4, 0}}}, {root, getter}).of_work, ElementsAre(IlBoundary{4, 0}));
}

TEST(StatementOwners, ACallGoesToAnInlineeOnlyIfNothingElseCanMakeIt) {
    const IlOutline wrapper = method_named("Wrap", {"Work", Op::ret});
    const auto owner_under = [&](std::initializer_list<Written> root) {
        return owners_in({one_inlinee, {{4, 0}}}, {method_named("Root", root), wrapper}).of_calls.front().inlinee;
    };
    EXPECT_EQ(owner_under({"Wrap", Op::ret}), 1U);
    EXPECT_EQ(owner_under({"Wrap", "Print", Op::ret}), 0U);
    EXPECT_EQ(owner_under({{"Wrap", Op::newobj}, Op::ret}), 0U);
}

TEST(StatementOwners, ACallersCallWithoutABoundaryIsNotTheInlineesBeforeIt) {
    const std::vector outlines{method_named("Root", {"Set", "Print", Op::ret}),
                               method_named("Set", {Op::ldarg_0, Op::ldarg_1, Op::stfld, Op::ret})};
    EXPECT_EQ(owners_in({one_inlinee, {{4, 0, 1}}}, outlines).of_calls.front().inlinee, 0U);
    EXPECT_EQ(owners_in({one_inlinee, {{4, 0, 1}, {9, 1}}}, outlines).of_calls.front().inlinee, 1U);
}

TEST(StatementOwners, AnyTreeThatTheDecoderAcceptsIsSafe) {
    const std::vector<IlOutline> kinds{mixing,
                                       getter,
                                       {},
                                       method_named("Mix", {"Get", Op::stloc_0, "Mix", Op::ret}),
                                       method_named("Get", {"Mix", Op::ret, {"Invoke", Op::callvirt}, Op::ret})};
    std::mt19937 random(1);
    const auto below = [&](uint32_t limit) { return static_cast<uint32_t>(random() % std::max(limit, 1U)); };
    for (int round = 0; round < 5000; ++round) {
        InlineTree tree;
        std::vector<IlOutline> outlines;
        const uint32_t count = 2 + below(6);
        for (uint32_t index = 0; index < count; ++index) {
            const uint32_t callee = below(count);
            tree.methods.push_back({{}, below(7), callee > index ? callee : 0, below(index)});
            tree.boundaries.push_back({index, below(7), below(count)});
            outlines.push_back(kinds[below(kinds.size())]);
        }
        find_call_sites(tree, outlines, 8 + below(3));
        for (uint32_t index = 1; index < count; ++index) ASSERT_LT(tree.methods[index].caller, index);
        const auto [of_work, of_calls] = statement_owners(tree, outlines);
        for (uint32_t index = 0; index < count; ++index)
            ASSERT_LT(std::max(of_work[index].inlinee, of_calls[index].inlinee), count);
    }
}

}  // namespace
}  // namespace clrscope::agent

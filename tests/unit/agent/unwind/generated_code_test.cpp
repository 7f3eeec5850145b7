// The unwinder on stacks built by hand: code without tables, exception handlers, and garbage.
#include <gmock/gmock.h>

#include <random>

#include "agent/unwind/traced_unwinder.h"

namespace clrscope::agent {
namespace {

class GeneratedCode : public testing::Test {
protected:
    static constexpr Address stack_top = 0x1000;
    static constexpr Address slot(size_t word) { return stack_top + 8 * word; }

    // A new address that no source knows, just after a call or a nop.
    Address unowned(bool follows_call = true) {
        used_ += 16;
        if (follows_call) text_.at(used_ - 5) = 0xe8;
        return reinterpret_cast<Address>(&text_.at(used_));
    }

    Address owned(Rule rule, bool follows_call = true) {
        const Address address = unowned(follows_call);
        unwinder.generated_code[address] = {rule};
        return address;
    }

    Trace trace_from(Address instruction, const Addresses& words, Address frame_pointer = 0, bool is_partial = false) {
        Snapshot snapshot{{}, {reinterpret_cast<const uint8_t*>(words.data()), words.size() * 8}, is_partial};
        snapshot.registers[rip] = instruction;
        snapshot.registers[rsp] = stack_top;
        snapshot.registers[rbp] = frame_pointer;
        return unwinder.trace(snapshot);
    }

private:
    std::vector<uint8_t> text_ = std::vector<uint8_t>(4096, 0x90);
    size_t used_ = 0;

protected:
    TracedUnwinder unwinder;
    const Address entry = owned({Rule::Kind::outermost});
};

TEST_F(GeneratedCode, AStubsCallerIsFoundUnderUpToThreeWords) {
    const Address caller = owned(direct_rule(rsp, 16));
    Addresses words{caller, 7, entry};
    for (int pushed = 0; pushed <= 3; ++pushed) {
        EXPECT_EQ(trace_from(unowned(), words).addresses, (Addresses{0, caller, entry})) << pushed;
        EXPECT_EQ(unwinder.frame(unwinder.frames[0]).what, recording::FrameKind::stub);
        words.insert(words.begin(), 7);
    }
    EXPECT_EQ(trace_from(unowned(), words).end, Unwound::to_dead_end);
}

TEST_F(GeneratedCode, APointerToCodeIsNotTakenForAReturnAddressNorShownToTheRuntime) {
    const Address function = owned(direct_rule(rsp, 8), false);
    EXPECT_EQ(trace_from(unowned(), {function, entry}).addresses, (Addresses{0, entry}));
    EXPECT_THAT(unwinder.asked, testing::Not(testing::Contains(function)));
}

TEST_F(GeneratedCode, WithoutTablesFramePointersAreFollowed) {
    const Address inner = owned({});
    const Address middle = owned({});
    const Address outer = owned(direct_rule(rbp, 16, -16));
    const Trace trace = trace_from(inner, {7, slot(4), middle, 7, slot(7), outer, 7, 0, entry}, slot(1));
    EXPECT_EQ(trace.addresses, (Addresses{inner, middle, outer, entry}));
    EXPECT_EQ(trace.end, Unwound::to_entry);
}

TEST_F(GeneratedCode, AFramePointerThatLeavesAPartialCopyIsALimit) {
    EXPECT_EQ(trace_from(owned({}), {7, 7}, slot(9), true).end, Unwound::to_limit);
}

TEST_F(GeneratedCode, AFramePointerThatPointsAtItselfEndsTheWalk) {
    const Address method = owned({});
    const Trace trace = trace_from(method, {slot(0), method}, slot(0));
    EXPECT_EQ(trace.addresses, (Addresses{method, method}));
    EXPECT_EQ(trace.end, Unwound::to_dead_end);
}

TEST_F(GeneratedCode, AWrongTableYieldsToAGuessButStandsIfThereIsNone) {
    const Address assembly = owned(direct_rule(rsp, 8));
    const Address faulting = owned({Rule::Kind::outermost}, false);
    EXPECT_EQ(trace_from(assembly, {7, entry}).addresses, (Addresses{assembly, entry}));
    EXPECT_EQ(trace_from(assembly, {faulting}).addresses, (Addresses{assembly, faulting}));
}

TEST_F(GeneratedCode, AnUnmappedAddressIsUnknown) {
    EXPECT_EQ(trace_from(8, {}).end, Unwound::to_dead_end);
    EXPECT_EQ(unwinder.frame(unwinder.frames.at(0)).what, recording::FrameKind::unknown);
}

TEST_F(GeneratedCode, AFinallyBlockAndItsMethodAreOneFrameButRecursionIsNot) {
    const Id method = unwinder.definitions.define(recording::MethodRecord{});
    const Address block = unowned();
    const Address body = unowned();
    unwinder.generated_code[block] = {direct_rule(rsp, 8), {.method = method}, true};
    unwinder.generated_code[body] = {direct_rule(rsp, 8), {.method = method}};
    EXPECT_EQ(trace_from(block, {body, body, entry}).addresses, (Addresses{block, body, entry}));
}

TEST_F(GeneratedCode, AWordThatDiffersOnlyInItsTopBitsDoesNotSpoilARealAddress) {
    const Address leaf = owned(direct_rule(rsp, 8));
    EXPECT_EQ(trace_from(leaf, {entry | Address{1} << 63}).addresses, (Addresses{leaf, 0}));
    EXPECT_EQ(trace_from(leaf, {entry}).addresses, (Addresses{leaf, entry}));
}

TEST_F(GeneratedCode, GarbageRulesAndStacksAlwaysEnd) {
    std::mt19937_64 random(1);
    const auto small = [&] { return static_cast<int32_t>(random() % 16 == 0 ? random() : random() % 12 * 8 - 24); };
    Addresses code;
    for (int each = 0; each < 100; ++each) {
        code.push_back(owned({static_cast<Rule::Kind>(random() % 4), static_cast<uint8_t>(random() % 8),
                              static_cast<uint8_t>(random() % 2 * 8), random() % 4 == 0, small(), small(), small()}));
        unwinder.generated_code[code.back()].is_handler = random() % 4 == 0;
    }
    const auto word = [&]() -> Address {
        const std::array<Address, 5> choices{code[random() % 100], code[random() % 100], slot(random() % 64), random(),
                                             0 - random() % 16};
        return choices[random() % choices.size()];
    };
    size_t deepest = 0;
    for (int round = 0; round < 5000; ++round) {
        Addresses words(random() % 64);
        std::ranges::generate(words, word);
        Snapshot snapshot{{}, {reinterpret_cast<const uint8_t*>(words.data()), words.size() * 8}, round % 2 == 0};
        std::ranges::generate(snapshot.registers, word);
        if (round % 8 != 0) snapshot.registers[rsp] = stack_top;
        const size_t depth = unwinder.trace(snapshot).addresses.size();
        ASSERT_TRUE(depth >= 1 && depth <= most_frames) << round;
        deepest = std::max(deepest, depth);
    }
    EXPECT_GT(deepest, 4U);
}

}  // namespace
}  // namespace clrscope::agent

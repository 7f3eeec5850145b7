// Rules from prologs as Mono's JIT writes them, at each instruction.
#include "agent/unwind/prolog.h"

#include <gtest/gtest.h>

#include <random>

namespace clrscope::agent {
namespace {

// The base register, the frame address's offset from it, and where rbp is saved.
std::tuple<int, int32_t, int32_t> frame_at(const std::vector<uint8_t>& code, size_t offset) {
    const Rule rule = prolog_rule(code, offset);
    EXPECT_EQ(rule.kind, Rule::Kind::direct) << offset;
    return {rule.base, rule.offset, rule.saved_rbp};
}

TEST(Prolog, WithAFramePointer) {
    // push rbp; mov rbp, rsp; sub rsp, 0x20; nop
    const std::vector<uint8_t> code{0x55, 0x48, 0x8b, 0xec, 0x48, 0x83, 0xec, 0x20, 0x90};
    EXPECT_EQ(frame_at(code, 0), std::tuple(rsp, 8, 0));
    EXPECT_EQ(frame_at(code, 1), std::tuple(rsp, 16, -16));
    EXPECT_EQ(frame_at(code, 500), std::tuple(rbp, 16, -16));
}

TEST(Prolog, WithRbpSavedAsAnyRegister) {
    // sub rsp, 0x28; mov [rsp], rbx; mov [rsp + 8], rbp; mov [rsp + 16], r13; nop
    const std::vector<uint8_t> code{0x48, 0x83, 0xec, 0x28, 0x48, 0x89, 0x1c, 0x24, 0x48, 0x89,
                                    0x6c, 0x24, 0x08, 0x4c, 0x89, 0x6c, 0x24, 0x10, 0x90};
    EXPECT_EQ(frame_at(code, 8), std::tuple(rsp, 0x30, 0));
    EXPECT_EQ(frame_at(code, 500), std::tuple(rsp, 0x30, -0x28));
}

TEST(Prolog, OfOtherBytesIsAbsentOrInBounds) {
    EXPECT_EQ(prolog_rule(std::vector<uint8_t>{0x90, 0xc3}, 1).kind, Rule::Kind::absent);
    std::mt19937 random(9);
    const std::array<uint8_t, 8> common{0x48, 0x83, 0xec, 0x89, 0x24, 0x55, 0x41, 0x10};
    for (int round = 0; round < 5000; ++round) {
        std::vector<uint8_t> code(random() % 12);
        for (uint8_t& byte : code) byte = common[random() % common.size()];
        const Rule rule = prolog_rule(code, random() % 16);
        EXPECT_TRUE(rule.kind == Rule::Kind::absent || std::abs(rule.offset) < 1024);
    }
}

}  // namespace
}  // namespace clrscope::agent

// Windows-format unwind tables and epilogs, assembled by hand from Microsoft's "x64 exception handling".
#include "agent/unwind/unwind_info.h"

#include <random>

#include "agent/unwind/instructions.h"
#include "agent/unwind/traced_unwinder.h"

namespace clrscope::agent {
namespace {

using Code = std::vector<uint8_t>;

TEST(UnwindInfo, AFramePointerInTheMiddleOfTheFrameWithRegistersSavedByMoves) {
    const Code info{1,  20,   7, 0x25,  // rbp is the frame pointer, 32 bytes above rsp
                    20, 0x34, 7, 0,     // mov [rbp+0x18], rbx
                    16, 0x78, 2, 0,     // movdqa [rbp], xmm7
                    11, 0x03,           // lea rbp, [rsp+0x20]
                    6,  0x72,           // sub rsp, 0x40
                    2,  0x50};          // push rbp
    EXPECT_EQ(unwind_info_rule(info, 0), direct_rule(rsp, 8));
    EXPECT_EQ(unwind_info_rule(info, 2), direct_rule(rsp, 16, -16));
    EXPECT_EQ(unwind_info_rule(info, 6), direct_rule(rsp, 0x50, -16));
    EXPECT_EQ(unwind_info_rule(info, 11), direct_rule(rbp, 0x30, -16));
    EXPECT_EQ(unwind_info_rule(info, 16), direct_rule(rbp, 0x30, -16));
    EXPECT_EQ(unwind_info_rule(info, 20), direct_rule(rbp, 0x30, -16, -24));
    EXPECT_EQ(unwind_info_rule(info, 70'000), direct_rule(rbp, 0x30, -16, -24));
}

TEST(UnwindInfo, LargeFrames) {
    EXPECT_EQ(unwind_info_rule(Code{1, 7, 2, 0, 7, 0x01, 0x00, 0x02}, 7), direct_rule(rsp, 0x1008));
    EXPECT_EQ(unwind_info_rule(Code{1, 7, 3, 0, 7, 0x11, 0x08, 0, 0x10, 0}, 7), direct_rule(rsp, 0x100010));
    // push rbp; sub rsp, 0x200; lea rbp, [rsp+0x200], which only .NET's own operation can describe
    EXPECT_EQ(unwind_info_rule(Code{1, 16, 6, 0xf5, 16, 0x0b, 0x20, 0, 0, 0, 8, 0x01, 0x40, 0, 1, 0x50}, 16),
              direct_rule(rbp, 16, -16));
}

TEST(UnwindInfo, AMachineFrameIsFoundAboveTheFrameAndAnyErrorCode) {
    // sub rsp, 0x20, under what the processor pushed
    EXPECT_EQ(unwind_info_rule(Code{1, 4, 2, 0, 4, 0x32, 0, 0x0a}, 9),
              (Rule{.kind = Rule::Kind::signal_frame, .offset = 0x28}));
    EXPECT_EQ(unwind_info_rule(Code{1, 4, 2, 0, 4, 0x32, 0, 0x1a}, 9),
              (Rule{.kind = Rule::Kind::signal_frame, .offset = 0x30}));
}

TEST(UnwindInfo, VersionTwoListsEpilogsBeforeTheProlog) {
    EXPECT_EQ(unwind_info_rule(Code{2, 1, 3, 0, 2, 0x16, 0, 0x06, 1, 0x50}, 9), direct_rule(rsp, 16, -16));
}

TEST(UnwindInfo, ARegisterSavedInTheCallersFirstWordIsNotTakenForUnchanged) {
    // mov [rsp+8], rbp; sub rsp, 0x28
    const Rule rule = unwind_info_rule(Code{1, 9, 3, 0, 9, 0x54, 6, 0, 9, 0x42}, 9);
    EXPECT_NE(rule.saved_rbp, 0);
    EXPECT_EQ(Rule::offset_of_slot(rule.saved_rbp), 0);
}

TEST(UnwindInfo, WhatCannotBeFollowedGivesNoRule) {
    EXPECT_EQ(unwind_info_rule(Code{}, 9), Rule{});
    EXPECT_EQ(unwind_info_rule(Code{3, 0, 0, 0}, 9), Rule{}) << "an unknown version";
    EXPECT_EQ(unwind_info_rule(Code{0x21, 0, 0, 0}, 9), Rule{}) << "chained";
    EXPECT_EQ(unwind_info_rule(Code{1, 1, 2, 0, 1, 0x50}, 9), Rule{}) << "cut short";
    EXPECT_EQ(unwind_info_rule(Code{1, 3, 1, 0x0d, 3, 0x03}, 9), Rule{}) << "r13 as the frame pointer";
}

TEST(UnwindInfo, EveryInstructionOfAMethodAsTheJitWritesIt) {
    const std::vector<std::pair<Code, Rule>> listing{
        {{0x55}, direct_rule(rsp, 8)},                                     // push rbp
        {{0x41, 0x57}, direct_rule(rsp, 16, -16)},                         // push r15
        {{0x53}, direct_rule(rsp, 24, -16)},                               // push rbx
        {{0x48, 0x83, 0xec, 0x10}, direct_rule(rsp, 32, -16, -32)},        // sub rsp, 16
        {{0x48, 0x8d, 0x6c, 0x24, 0x20}, direct_rule(rsp, 48, -16, -32)},  // lea rbp, [rsp+32]
        {{0xff, 0xd0}, direct_rule(rsp, 48, -16, -32)},                    // call rax
        {{0xe9, 0, 0, 0, 0}, direct_rule(rsp, 48, -16, -32)},              // jmp to the next instruction
        {{0xc5, 0xf8, 0x77}, direct_rule(rsp, 48, -16, -32)},              // vzeroupper
        {{0x48, 0x83, 0xc4, 0x10}, direct_rule(rsp, 48, -16, -32)},        // add rsp, 16
        {{0x5b}, direct_rule(rsp, 32, -16, -32)},                          // pop rbx
        {{0x41, 0x5f}, direct_rule(rsp, 24, -16)},                         // pop r15
        {{0x5d}, direct_rule(rsp, 16, -16)},                               // pop rbp
        {{0xc3}, direct_rule(rsp, 8)}};                                    // ret
    Code image{1, 8, 4, 0, 8, 0x12, 4, 0x30, 3, 0xf0, 1, 0x50};
    const auto begin = static_cast<uint32_t>(image.size());
    for (const auto& [bytes, rule] : listing) image.insert(image.end(), bytes.begin(), bytes.end());

    const OwnMemory memory = OwnMemory::open().value();
    const auto base = reinterpret_cast<Address>(image.data());
    const RuntimeFunction function{begin, static_cast<uint32_t>(image.size()), 0};
    const AddressRange method{base + begin, base + image.size()};
    Address at = method.begin;
    for (const auto& [bytes, rule] : listing) {
        EXPECT_EQ(managed_rule_at(memory, base, function, method, at), rule) << at - method.begin;
        at += bytes.size();
    }
    EXPECT_EQ(managed_rule_at(memory, 0, function, {begin, function.end}, begin), Rule{}) << "unmapped";
}

TEST(UnwindInfo, AFunctionCoversItsStartButNotItsEnd) {
    const std::array<RuntimeFunction, 3> functions{{{10, 20}, {20, 25}, {30, 40}}};
    for (Address offset = 0; offset < 50; ++offset) {
        const RuntimeFunction* expected = nullptr;
        for (const RuntimeFunction& each : functions) {
            if (each.begin <= offset && offset < each.end) expected = &each;
        }
        EXPECT_EQ(function_covering(functions, offset), expected) << offset;
    }
    EXPECT_EQ(function_covering(functions, (Address{1} << 32) + 10), nullptr);
}

std::optional<Rule> epilog_of(const Code& code) { return epilog_rule(code, 0x1080, {0x1000, 0x1100}); }

TEST(Epilog, EndsInAReturnOrATailCall) {
    for (const Code& last : {Code{0xc3}, Code{0xf3, 0xc3}, Code{0xe9, 0x73, 0, 0, 0}, Code{0xe9, 0, 0xff, 0xff, 0xff},
                             Code{0xff, 0x25, 0, 0, 0, 0}, Code{0x48, 0xff, 0xe0}, Code{0x49, 0xff, 0x63, 0x08}}) {
        Code code{0x48, 0x81, 0xc4, 0, 1, 0, 0, 0x5d};  // add rsp, 0x100; pop rbp
        for (const uint8_t byte : last) code.push_back(byte);
        EXPECT_EQ(epilog_of(code), direct_rule(rsp, 0x110, -16)) << hex_of(last);
        EXPECT_EQ(epilog_of(last.size() == 5 ? Code{0xe9, 0x7b, 0, 0, 0} : last), direct_rule(rsp, 8)) << hex_of(last);
    }
}

TEST(Epilog, OfAMethodThatReplacedItsUnoptimisedSelfDropsBothFrames) {
    // add rsp, 0x20; add rsp, 0x48; pop rbx; pop r15; pop rbp; ret
    EXPECT_EQ(epilog_of({0x48, 0x83, 0xc4, 0x20, 0x48, 0x83, 0xc4, 0x48, 0x5b, 0x41, 0x5f, 0x5d, 0xc3}),
              direct_rule(rsp, 0x88, -16, -32));
}

TEST(Epilog, OtherInstructionsAreNotOne) {
    EXPECT_FALSE(epilog_of({}));
    EXPECT_FALSE(epilog_of({0xe9, 0x7a, 0, 0, 0})) << "a jump to the method's last byte";
    EXPECT_FALSE(epilog_of({0xff, 0xe0})) << "a switch";
    EXPECT_FALSE(epilog_of({0x41, 0xff, 0xe0})) << "a switch through r8";
    EXPECT_FALSE(epilog_of({0x48, 0xff, 0xc0, 0xc3})) << "inc rax";
    EXPECT_FALSE(epilog_of({0x48, 0x8d, 0x65, 0xf0, 0x5d, 0xc3})) << "lea rsp, which the tables still cover";
    EXPECT_FALSE(epilog_of({0x5d, 0xe9, 0xff})) << "cut short";
}

bool is_call(const Code& instruction) {
    std::array<uint8_t, 8> before{};
    before.fill(0x90);
    std::ranges::copy_backward(instruction, before.end());
    return ends_in_call(before);
}

TEST(EndsInCall, KnowsEveryFormOfCallAndOnlyItsEnd) {
    for (Code call : std::vector<Code>{{0xe8, 1, 2, 3, 4},                       // call rel32
                                       {0xff, 0xd0},                             // call rax
                                       {0x41, 0xff, 0xd4},                       // call r12
                                       {0xff, 0x10},                             // call [rax]
                                       {0xff, 0x14, 0x24},                       // call [rsp]
                                       {0xff, 0x55, 8},                          // call [rbp+8]
                                       {0xff, 0x54, 0x24, 8},                    // call [rsp+8]
                                       {0xff, 0x15, 1, 2, 3, 4},                 // call [rip+disp32]
                                       {0xff, 0x90, 1, 2, 3, 4},                 // call [rax+disp32]
                                       {0xff, 0x14, 0xc5, 1, 2, 3, 4},           // call [rax*8+disp32]
                                       {0x41, 0xff, 0x94, 0x24, 1, 2, 3, 4}}) {  // call [r12+disp32]
        EXPECT_TRUE(is_call(call)) << hex_of(call);
        EXPECT_FALSE(is_call({call.begin(), call.end() - 1})) << hex_of(call);
        call.push_back(0x90);
        if (call.size() <= 8) {
            EXPECT_FALSE(is_call(call)) << hex_of(call);
        }
    }
    EXPECT_FALSE(is_call({0xff, 0xe0}) || is_call({0xe9, 1, 2, 3, 4}) || is_call({0xff, 0x25, 1, 2, 3, 4}));
}

TEST(UnwindInfo, GarbageGivesARuleOnTheStackOrFramePointer) {
    std::mt19937 random(1);
    const Code likely{0x48, 0x81, 0x83, 0xc4, 0x5b, 0x5d, 0x41, 0xc3, 0xe9, 0xff, 0x11, 0x0b, 0x03, 0x7f};
    for (int round = 0; round < 20'000; ++round) {
        Code bytes(random() % 24 + 4);
        for (uint8_t& byte : bytes) byte = random() % 4 == 0 ? random() : likely[random() % likely.size()];
        ASSERT_EQ(epilog_of(bytes).value_or(Rule{}).base, rsp);
        bytes[0] = 1;
        bytes[2] = random() % 12;
        const Rule rule = unwind_info_rule(bytes, random() % 300);
        ASSERT_TRUE(rule.base == rsp || rule.base == rbp);
    }
}

}  // namespace
}  // namespace clrscope::agent

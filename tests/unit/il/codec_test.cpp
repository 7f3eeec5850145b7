// The limits of each form in ECMA-335 II.25.4, and the words for each way that a body can be wrong.
#include <gtest/gtest.h>

#include "bodies.h"

namespace clrscope::il {
namespace {

constexpr Label one{1}, two{2}, three{3}, four{4};

Body body_of(const Code& code, std::vector<Region> regions = {}) {
    Body body;
    while (body.label_count() < 7) body.new_label();
    body.append(code);
    body.regions = std::move(regions);
    return body;
}

ByteList bytes_for(const Code& code, std::vector<Region> regions = {}) {
    return encoded(body_of(code, std::move(regions)))->bytes;
}

std::string refusal_of(const Code& code, std::vector<Region> regions = {}) {
    return to_string(encoded(body_of(code, std::move(regions))).problem());
}

std::string refusal_of_bytes(const ByteList& method) { return to_string(decode(method).problem()); }

ByteList tiny(ByteList code) {
    code.insert(code.begin(), static_cast<std::uint8_t>(code.size() << 2 | 2));
    return code;
}

const Code just_ret{op::ret()};

TEST(Encode, WritesEveryWidthOfOperand) {
    const ByteList bytes =
        bytes_for({op::ldc_i4_s(-2), op::ldc_i8(0x0102030405060708), op::ldc_r4(1), op::ldc_r8(-2), op::ldloc(0x1234),
                   op::unaligned(2, op::volatile_(op::ldind_i4())), op::throw_()});
    EXPECT_EQ(bytes,
              tiny({0x1f, 0xfe, 0x21, 8, 7, 6, 5,    4,    3,    2,    1,    0x22, 0,    0, 0x80, 0x3f, 0x23, 0,
                    0,    0,    0,    0, 0, 0, 0xc0, 0xfe, 0x0c, 0x34, 0x12, 0xfe, 0x12, 2, 0xfe, 0x13, 0x4a, 0x7a}));
    std::string text;
    for (const Line& line : decode(bytes).value()) text += to_string(line) + ';';
    EXPECT_EQ(
        text,
        "ldc.i4.s -2;ldc.i8 72623859790382856;ldc.r4 1;ldc.r8 -2;ldloc 4660;unaligned. 2 volatile. ldind.i4;throw;");
}

TEST(Instructions, TakeTheShortestFormAndKnowTheirVariable) {
    std::string text;
    for (const std::uint16_t number : {3, 4, 255, 256}) {
        for (const Instruction& each :
             {op::load_argument(number), op::load_argument_address(number), op::store_argument(number)}) {
            EXPECT_TRUE(each.argument() == number && !each.local()) << to_string(each);
        }
        const Local local{number};
        for (const Instruction& each : {op::load(local), op::load_address(local), op::store(local)}) {
            EXPECT_TRUE(each.local() == local && !each.argument()) << to_string(each);
        }
        text += to_string(op::store(local)) + ';';
    }
    for (const int value : {-129, -128, -1, 8, 9, 128}) text += to_string(op::load_int32(value)) + ';';
    EXPECT_EQ(
        text,
        "stloc.3;stloc.s 4;stloc.s 255;stloc 256;ldc.i4 -129;ldc.i4.s -128;ldc.i4.m1;ldc.i4.8;ldc.i4.s 9;ldc.i4 128;");
}

TEST(Encode, UsesATinyHeaderOnlyWhereItSaysEverything) {
    const auto is_tiny = [](const Body& body) { return (encoded(body)->bytes[0] & 3) == 2; };
    EXPECT_TRUE(is_tiny(body_of(nops(62) + just_ret)));
    EXPECT_FALSE(is_tiny(body_of(nops(63) + just_ret)));
    EXPECT_TRUE(is_tiny(body_of(Code(8, op::ldnull()) + Code{op::throw_()})));
    EXPECT_FALSE(is_tiny(body_of(Code(9, op::ldnull()) + Code{op::throw_()})));

    Body zeroed = body_of({op::ldc_i4_1(), op::localloc(), op::throw_()});
    zeroed.init_locals = true;
    EXPECT_FALSE(is_tiny(zeroed));
    Body with_locals = body_of(just_ret);
    with_locals.locals = SignatureToken{0x11000007};
    EXPECT_EQ(encoded(with_locals)->bytes, (ByteList{0x03, 0x30, 0, 0, 1, 0, 0, 0, 7, 0, 0, 0x11, 0x2a}));
}

TEST(Encode, WidensABranchOnlyWhenItDoesNotReach) {
    const auto forward = [](std::size_t gap) {
        return bytes_for(Code{op::br_s(one)} + nops(gap) + Code{one, op::ret()})[12];
    };
    const auto back = [](std::size_t gap) { return bytes_for(Code{one} + nops(gap) + Code{op::br_s(one)})[12 + gap]; };
    EXPECT_EQ((ByteList{forward(127), forward(128), back(126), back(127)}), (ByteList{0x2b, 0x38, 0x2b, 0x38}));
}

TEST(Encode, WidensAChainInWhichEachBranchPushesTheOneBefore) {
    for (const std::size_t length : {5, 70}) {
        Body body;
        Label last = body.new_label();
        body.append({op::br_s(last)});
        for (std::size_t link = 1; link < length; ++link) {
            const Label next = body.new_label();
            // Each spans 127 bytes, of which the last two are the next branch.
            body.append(nops(125) + Code{op::br_s(next), last});
            last = next;
        }
        body.append(nops(128) + Code{last, op::ret()});
        EXPECT_EQ(decode(encoded(body)->bytes)->positions_of(Op::br).size(), length);
    }
}

TEST(Encode, UsesASmallSectionOnlyWhereItFits) {
    const auto section_size = [](std::size_t before, std::size_t inside, std::size_t count) {
        Body body = body_of(nops(before));
        for (std::size_t index = 0; index < count; ++index) {
            const Region region{RegionKind::fault, body.new_label(), body.new_label(), {}, body.new_label()};
            body.append(Code{region.try_begin} + nops(inside - 2) +
                        Code{op::leave_s(region.handler_end), region.try_end, op::endfinally(), region.handler_end});
            body.regions.push_back(region);
            body.regions.back().handler_begin = region.try_end;
        }
        body.append(just_ret);
        return encoded(body)->bytes.size() - 12 - (before + (inside + 1) * count + 1 + 3) / 4 * 4;
    };
    EXPECT_EQ(section_size(0, 255, 1), 4U + 12);
    EXPECT_EQ(section_size(0, 256, 1), 4U + 24);
    EXPECT_EQ(section_size(0, 2, 20), 4U + 20 * 12);
    EXPECT_EQ(section_size(0, 2, 21), 4U + 21 * 24);
    EXPECT_EQ(section_size(65533, 2, 1), 4U + 12);
    EXPECT_EQ(section_size(65534, 2, 1), 4U + 24);
}

TEST(Encode, CountsTheStackOfCalls) {
    const MemberRefToken takes_two{0x0a000002};
    const Code two_values(2, op::ldnull());
    EXPECT_EQ(encoded(body_of(two_values + Code{op::newobj(takes_two), op::pop(), op::ret()}))->max_stack, 2);
    EXPECT_EQ(refusal_of(two_values + Code{op::callvirt(takes_two), op::throw_()}),
              "`callvirt 0x0a000002` takes 3 from a stack of 2");
    EXPECT_EQ(refusal_of({op::calli(SignatureToken{0x11000002}), op::throw_()}),
              "`calli 0x11000002` takes 4 from a stack of 0");
    EXPECT_EQ(refusal_of({op::call(MethodSpecToken{0x2b000001}), op::ret()}),
              "`call 0x2b000001` needs a signature that cannot be read");
}

TEST(CallShapes, ComeFromTheStartOfASignature) {
    EXPECT_EQ(*call_shape_of(ByteList{0x30, 1, 2, 0x1f, 0x05, 0x01, 8, 8}), (CallShape{2, true, false}));
    EXPECT_EQ(*call_shape_of(ByteList{0x60, 1, 8, 0x1c}), (CallShape{1, false, true}));
    for (const ByteList& bad :
         {ByteList{}, ByteList{0, 0}, ByteList{0, 2, 1, 8}, ByteList{0x06, 0, 8}, ByteList{0, 0, 0x20}}) {
        EXPECT_EQ(call_shape_of(bad).error(), HResult::bad_signature);
    }
}

struct Refusal {
    std::string given;
    std::string expected;
};

void expect_all(std::initializer_list<Refusal> refusals) {
    for (const auto& [given, expected] : refusals) EXPECT_EQ(given, expected);
}

TEST(Encode, SaysWhatIsWrongWithInstructions) {
    const Instruction ret = op::ret(), null = op::ldnull();
    expect_all({
        {refusal_of({}), "there is no code"},
        {refusal_of({null}), "`ldnull` goes on past the end of the method"},
        {refusal_of({null, ret}), "`ret` takes 0 from a stack of 1"},
        {refusal_of({null, op::brtrue_s(one), null, one, op::rethrow()}), "`rethrow` is not in a catch"},
        {refusal_of({one, null, op::br_s(one)}), "`ldnull` is reached with 0 on the stack, and with 1"},
        {refusal_of({op::br(one)}), "`br L1` aims at a label that no code marks"},
        {refusal_of({op::br(one), one}), "`br L1` aims past the last instruction"},
        {refusal_of({one, one, ret}), "`ret` has a label that is marked twice"},
        {refusal_of({Label{9}, ret}), "`ret` has a label that this body did not make"},
        {refusal_of({Instruction{Op{0x24}}}), "`0x0024` is no opcode"},
        {refusal_of({Instruction{Op::tail}}), "`tail.` is a prefix without its instruction"},
        {refusal_of({Instruction{Op::ret, {}, {{Op::nop}}}}), "`nop ret` has a malformed prefix"},
        {refusal_of({Instruction{Op::ldc_i4_s, std::int64_t{128}}}), "`ldc.i4.s 128` cannot take that operand"},
        {refusal_of({op::ldstr(Token(0x06000001))}), "`ldstr 0x06000001` cannot take that operand"},
        {refusal_of({op::tail(event(1)), op::nop(), ret}), "`tail. call 0x06000001` is not followed by `ret`"},
        {refusal_of({op::endfinally()}), "`endfinally` is not in a finally or a fault"},
        {refusal_of({null, op::endfilter()}), "`endfilter` is not at the end of a filter"},
        {refusal_of({one, null, op::switch_(std::vector(largest_code / 4, one)), ret}),
         "the code is past the limit of 4 MB"},
    });
}

TEST(Encode, SaysWhatIsWrongWithRegions) {
    const Label five{5}, six{6}, seven{7};
    const Region region{RegionKind::finally, one, two, two, three};
    const Instruction leave = op::leave_s(three), end = op::endfinally(), ret = op::ret(), null = op::ldnull();
    const auto with = [&](const Code& before, const Code& guarded, const Code& handler) {
        return refusal_of(before + Code{one} + guarded + Code{two} + handler + Code{three, ret}, {region});
    };
    const Code whole{one, op::nop(), four, leave, two, end, three, ret};
    expect_all({
        {with({}, {ret}, {end}), "`ret` is inside a region"},
        {with({}, {op::nop()}, {end}), "`nop` goes on across the boundary of a block"},
        {with({}, {op::br_s(three)}, {end}),
         "`br.s L3` branches across the boundary of a block, which only `leave` may"},
        {with({}, {leave}, {leave}), "`leave.s L3` leads out of a finally, a fault or a filter"},
        {with({op::leave_s(four)}, {op::nop(), four, leave}, {end}), "`leave.s L4` leads into the middle of a block"},
        {with({null}, {leave}, {end}), "`leave.s L3` starts a try block with values on the stack"},
        {with({}, {leave}, {null, op::localloc(), end}), "`localloc` is inside a handler"},
        {with({}, {}, {end}), "region 0 has an empty block"},
        {refusal_of({ret}, {region}), "region 0 has a label that no code marks"},
        {refusal_of(whole, {region, {RegionKind::fault, four, three, one, four}}), "region 1 overlaps region 0"},
        {refusal_of({one, leave, two, end, four, end, three, ret},
                    {{RegionKind::finally, one, two, two, four}, {RegionKind::fault, one, two, four, three}}),
         "region 1 shares its try block with region 0, which only catches may; put a finally or a fault around the "
         "other's handler too"},
        {refusal_of({one, leave, two, op::pop(), four, op::leave_s(six), five, end, six, op::ldc_i4(1), op::endfilter(),
                     seven, op::pop(), leave, three, ret},
                    {{RegionKind::filter, one, two, seven, three, two}, {RegionKind::finally, four, five, five, six}}),
         "region 1 is inside a filter"},
        {refusal_of(whole, {{RegionKind::typed_catch, one, two, two, three}}),
         "region 0 catches something that is not a type"},
        {refusal_of(whole, {{RegionKind::fault, two, three, one, two}}), "`nop` starts both the method and a handler"},
    });
}

TEST(Decode, SaysWhatIsWrong) {
    const auto with_section = [](const ByteList& section) {
        ByteList method{0x0b, 0x30, 8, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0xde, 1, 0xdc, 0x2a};
        for (const std::uint8_t byte : section) method.push_back(byte);
        return refusal_of_bytes(method);
    };
    expect_all({
        {refusal_of_bytes({}), "the header is neither tiny nor fat"},
        {refusal_of_bytes({0x03, 0x30, 8}), "the header is cut short"},
        {refusal_of_bytes({0x03, 0x20, 8, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0x2a}),
         "the header gives its own size as under 12 bytes"},
        {refusal_of_bytes({0x03, 0x30, 8, 0, 1, 0, 0, 0, 1, 0, 0, 6, 0x2a}), "the locals' token is no signature"},
        {refusal_of_bytes({0x03, 0x30, 8, 0, 0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0}),
         "the code is past the limit of 4 MB"},
        {refusal_of_bytes({0x0a, 0x2a}), "the code is shorter than its header says"},
        {refusal_of_bytes(tiny({})), "there is no code"},
        {refusal_of_bytes(tiny({0, 0xfe, 0xff})), "IL_0001: 0xfeff is no opcode"},
        {refusal_of_bytes(tiny({0xfe, 0x14})), "IL_0000: the code ends inside an instruction"},
        {refusal_of_bytes(tiny({0x45, 0xff, 0xff, 0xff, 0xff})), "IL_0000: the code ends inside an instruction"},
        {refusal_of_bytes(tiny({0x2b, 0xff})), "IL_0000: a branch leads to no instruction's start"},
        {refusal_of_bytes(tiny({0x2b, 0})), "IL_0000: a branch leads to no instruction's start"},
        {refusal_of_bytes(tiny({0x28, 1, 0, 0, 0x70})), "IL_0000: `call 0x70000001` has the wrong kind of token"},
        {with_section({}), "the exception section is missing"},
        {with_section({0x81, 4, 0, 0}), "the code is followed by something other than one exception section"},
        {with_section({1, 16, 0, 0}), "the exception section is cut short"},
        {with_section({0x41, 0xff, 0xff, 0xff}), "there are more regions than the limit of 65,534"},
        {with_section({1, 16, 0, 0, 3, 0, 0, 0, 2, 2, 0, 1, 0, 0, 0, 0}), "region 0 is of an unknown kind"},
        {with_section({1, 16, 0, 0, 2, 0, 0, 0, 1, 2, 0, 1, 0, 0, 0, 0}),
         "IL_0001: region 0 has a boundary at no instruction's start"},
    });
}

}  // namespace
}  // namespace clrscope::il

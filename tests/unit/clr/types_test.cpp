// Results, ids, tokens, flags, GUIDs and text.
#include <gtest/gtest.h>

#include <memory>
#include <ranges>
#include <unordered_set>

#include "clrscope/clrscope.h"
#include "fake_runtime.h"

namespace clrscope {
namespace {

static_assert(!std::is_convertible_v<ClassId, FunctionId> && !std::is_convertible_v<TypeDefToken, MethodDefToken>);
static_assert(!std::is_convertible_v<Token, TypeDefToken> && sizeof(Token) == 4 && sizeof(Guid) == 16);
static_assert(std::ranges::input_range<Enumerator<ModuleId>> && std::is_trivially_copyable_v<Runtime>);

TEST(Result, ChainsUntilTheFirstFailure) {
    const auto half = [](int n) -> Result<int> { return n % 2 == 0 ? Result<int>(n / 2) : HResult::invalid_argument; };
    EXPECT_EQ(half(12).and_then(half).transform([](int n) { return std::to_string(n); }).value(), "3");
    const Status status = half(6).and_then(half).transform([](int) { ADD_FAILURE(); });
    EXPECT_EQ(status.error(), HResult::invalid_argument);
    EXPECT_EQ(status.and_then([&] { return half(2); }).value_or(-1), -1);
    EXPECT_EQ(*ok.transform([] { return std::make_unique<int>(7); }).transform([](auto held) { return held; }).value(),
              7);
}

TEST(Result, ThrowsItsCodeByName) {
    try {
        Result<int>(HResult{0x80131363}).value();
        FAIL();
    } catch (const HResultError& error) {
        EXPECT_EQ(error.code(), HResult::unsupported_call_sequence);
        EXPECT_STREQ(error.what(), "CORPROF_E_UNSUPPORTED_CALL_SEQUENCE (0x80131363)");
    }
    EXPECT_EQ(to_string(HResult{0x80991234}), "0x80991234");
}

TEST(Result, ThrowsWithItsContext) {
    EXPECT_EQ(*Result<std::unique_ptr<int>>(std::make_unique<int>(7)).expect("the cart"), 7);
    try {
        const Result<int> count = HResult::pointer;
        count.expect("counting the carts");
        FAIL();
    } catch (const HResultError& error) {
        EXPECT_EQ(error.code(), HResult::pointer);
        EXPECT_STREQ(error.what(), "counting the carts: E_POINTER (0x80004003)");
    }
}

TEST(Result, ASuccessCodeIsNotAValue) {
    EXPECT_EQ(Result<int>(HResult::ok).error(), HResult::unexpected);
    EXPECT_TRUE(Status(HResult::ok_false));
    EXPECT_EQ(Status(HResult::ok_false).code(), HResult::ok_false);
}

TEST(Guid, HasTheByteOrderOfDotNet) {
    constexpr Guid guid("{00112233-4455-6677-8899-AABBccddeeff}");
    const std::array<std::uint8_t, 16> bytes{0x33, 0x22, 0x11, 0x00, 0x55, 0x44, 0x77, 0x66,
                                             0x88, 0x99, 0xaa, 0xbb, 0xcc, 0xdd, 0xee, 0xff};
    EXPECT_EQ(guid.bytes(), bytes);
    EXPECT_EQ(to_string(guid), "00112233-4455-6677-8899-aabbccddeeff");
    EXPECT_EQ((std::unordered_set<Guid>{guid, guid, Guid()}.size()), 2U);
}

TEST(Guid, RefusesMalformedText) {
    for (const char* text :
         {"", "{", "{}", "00112233-4455-6677-8899-aabbccddeef", "00112233-4455-6677-8899-aabbccddeefg",
          "00112233-4455-6677-88990aabbccddeeff", "{00112233-4455-6677-8899-aabbccddeeff"}) {
        EXPECT_FALSE(Guid::parse(text)) << text;
    }
}

TEST(Token, NarrowsOnlyToItsOwnKind) {
    const Token token = MethodDefToken{0x06000012};
    EXPECT_EQ(token.row(), 0x12U);
    EXPECT_EQ(token.as<MethodDefToken>(), MethodDefToken{0x06000012});
    EXPECT_FALSE(token.as<TypeDefToken>());
    EXPECT_TRUE(std::unordered_set<Token>{token}.contains(MethodDefToken{0x06000012}));
}

TEST(Flags, CombineAndTest) {
    EventMask mask = EventMask::monitor_threads | EventMask::monitor_gc;
    EXPECT_EQ(mask, EventMask{0x280});
    mask &= ~EventMask::monitor_gc;
    EXPECT_TRUE(has_flags(mask, EventMask::monitor_threads));
    EXPECT_FALSE(has_flags(mask, EventMask::monitor_threads | EventMask::monitor_gc));
}

TEST(Text, ConvertsEveryWidthBothWays) {
    EXPECT_EQ(to_utf8(u"aé漢😀"), "aé漢😀");
    EXPECT_EQ(to_utf16("aé漢😀"), u"aé漢😀");
    EXPECT_EQ(to_utf8(u"漢"), "漢");
    EXPECT_EQ(to_utf8({}), "");
}

TEST(Text, KeepsWhatFollowsInvalidText) {
    EXPECT_EQ(to_utf8(std::u16string{0xd800, u'a', 0xdc00, u'b', 0xd800}), "\uFFFDa\uFFFDb\uFFFD");
    EXPECT_EQ(to_utf16("x\xffy\xc3"), u"x\uFFFDy\uFFFD");
}

TEST(ComPtr, BalancesReferences) {
    fakes::FakeImport object;
    {
        auto first = ComPtr<com::IUnknown>::share(&object);
        auto copy = first;
        const auto asked = first.query_interface<com::IMetaDataImport2>();
        EXPECT_EQ(first.query_interface<com::IMethodMalloc>().error(), HResult::no_interface);
        EXPECT_EQ(object.references, 3U);
        copy = std::move(first);
        EXPECT_EQ(object.references, 2U);
    }
    EXPECT_EQ(object.references, 0U);
}

}  // namespace
}  // namespace clrscope

// Display names of what the compilers at hand do not produce: other languages, older compilers and hostile files.
#include "metadata/display_name.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

namespace clrscope::metadata {
namespace {

std::string shown_in_shop(std::vector<std::string> types, std::string name) {
    return display_name({{"Shop", std::move(types), {}, std::move(name)}});
}

TEST(DisplayName, ADynamicMethodHasItsBareName) {
    const MethodDescription method{{.name = "<Run>b__0.lambda_method1"}};
    EXPECT_EQ(display_name(method), "<Run>b__0.lambda_method1");
    EXPECT_EQ(glob_name(method), "<Run>b__0.lambda_method1");
    EXPECT_EQ(type_display_name(method), "");
}

TEST(DisplayName, AStateMachineWithoutItsSourceStillHasTheMethodsName) {
    EXPECT_EQ(shown_in_shop({"Cart", "<SaveAsync>d__3"}, "MoveNext"), "Shop.Cart.SaveAsync()");
    EXPECT_EQ(shown_in_shop({"Cart", "<>c", "<<Pay>b__2_1>d"}, "MoveNext"), "Shop.Cart.Pay.lambda#2()");
}

TEST(DisplayName, AHandWrittenEnumeratorKeepsItsName) {
    EXPECT_EQ(shown_in_shop({"Cart", "Enumerator"}, "MoveNext"), "Shop.Cart.Enumerator.MoveNext()");
}

TEST(DisplayName, ALambdaAddedByHotReloadStaysApart) {
    EXPECT_EQ(shown_in_shop({"Cart", "<>c"}, "<Total>b__3#1_0#2"), "Shop.Cart.Total.lambda#1#2()");
}

TEST(DisplayName, ReadsTheNamesOfMonosCompiler) {
    EXPECT_EQ(shown_in_shop({"Cart"}, "<Total>m__A"), "Shop.Cart.Total.lambda#11()");
    EXPECT_EQ(shown_in_shop({"Cart", "<Total>c__AnonStorey0"}, "<>m__0"), "Shop.Cart.Total.lambda#1()");
    EXPECT_EQ(shown_in_shop({"Cart", "<Prices>c__Iterator0"}, "MoveNext"), "Shop.Cart.Prices()");
}

TEST(DisplayName, FSharpClosuresKeepTheirLineAndGroupUnderTheirModule) {
    const MethodDescription method{{"Shop", {"Cart", "total@12-1"}, {"a"}, "Invoke", {}, {"a"}}};
    EXPECT_EQ(display_name(method), "Shop.Cart.total@12-1<a>.Invoke(a)");
    EXPECT_EQ(type_display_name(method), "Shop.Cart");
}

TEST(DisplayName, EndlessNestingIsLeftAsText) {
    const std::string name = std::string(60000, '<') + "Run" + std::string(60000, '>');
    EXPECT_NE(shown_in_shop({"Cart"}, name).find("<Run>"), std::string::npos);
}

TEST(DisplayName, AnyJumbleOfCompilerSyntaxKeepsItsNamespaceAndParameters) {
    constexpr std::array pieces{
        "<", ">",           "<>", "b__", "g__", "d__", "m__", "m__Finally",       "c",        "|",   "_", "$", ".", "`",
        "1", "99999999999", "F",  "-",   ",",   "#",   "@",   "VB$StateMachine_", "MoveNext", "\xff"};
    std::mt19937 random(1);
    const auto jumble = [&] {
        std::string text = random() % 2 == 0 ? "<" : "";
        for (auto count = random() % 6; count > 0; --count) text += pieces[random() % pieces.size()];
        return text;
    };
    for (int round = 0; round < 20000; ++round) {
        const MethodDescription method{{"N", {jumble(), jumble()}, {"T"}, jumble(), {"U"}, {"int"}}};
        const std::string name = display_name(method);
        ASSERT_TRUE(name.starts_with("N.") && name.ends_with("(int)")) << name;
        ASSERT_TRUE(glob_name(method).starts_with("N.") && type_display_name(method).starts_with("N.")) << name;
    }
}

}  // namespace
}  // namespace clrscope::metadata

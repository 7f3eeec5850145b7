// Reading and writing folded stacks.
#include "formats/folded.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "formats/load.h"
#include "formats/spelled_names.h"
#include "profile/filter.h"
#include "profile/stack_sums.h"

namespace clrscope::formats {
namespace {

using namespace fixtures;
using profile::Metric;
using testing::HasSubstr;

std::string folded_text(const profile::Profile& profile, Metric metric) {
    std::string text;
    EXPECT_TRUE(write_folded(profile, metric, LineWriter([&](std::string_view lines) {
                                 text += lines;
                                 return Expected<>();
                             })));
    return text;
}

Expected<profile::Profile> load_text(const std::string& text) {
    const ScratchFolder folder;
    EXPECT_TRUE(write_file(folder / "in.txt", text));
    return load_profile({folder / "in.txt"});
}

StackSums sums_in(const std::string& text, const profile::Filter& filter = {}) {
    profile::Profile profile = load_text(text).value();
    EXPECT_TRUE(apply_filter(profile, filter));
    return stack_sums(profile, Metric::samples);
}

TEST(Folded, HasOneLineForEachStackWithItsOwnValue) {
    EXPECT_EQ(folded_text(shop_profile(), Metric::user),
              "libc!start;Shop.App.Main();Shop.Cart.Total() 40000000\n"
              "libc!start;Shop.App.Main();Shop.Cart.Total();Json.Text.Parse();Json.Text.Parse() 25000000\n"
              "libc!start;Shop.App.Main();Shop.Cart.Save();libc!write 5000000\n"
              "libc!start;libcoreclr!gc 8000000\n"
              "[truncated];Json.Text.Parse() 12000000\n");
}

TEST(Folded, NoNameCanBreakALine) {
    RecordingBuilder recording;
    recording.process().user("A.T.a;b\r\nc\td\u2028e", 7);
    EXPECT_EQ(folded_text(profile_of(recording), Metric::cpu), "A.T.a:b  c d e() 7\n");
}

TEST(Folded, AFailedWriteIsReturned) {
    const LineWriter full([](std::string_view) { return Expected<>(fail("full")); });
    EXPECT_EQ(write_folded(shop_profile(), Metric::cpu, full).error().cause, "full");
}

TEST(Folded, ReadsTheSameHoweverItWasSaved) {
    for (const char* text : {
             "Main;Add(int, int) 3\nMain 4\n",
             "Main;Add(int, int) 3\nMain 4",
             "\xef\xbb\xbfMain;Add(int, int) 3\r\nMain 4\r\n",
             "Main;Add(int, int) 3\rMain 4\r",
             "\n  \nMain;Add(int, int)\t3 \n\n\t Main   4\n\n",
             "# taken on day 2\nMain; Add(int, int); 1\nMain 4\nMain;Add(int, int) 2\nIdle 0\n",
         }) {
        EXPECT_EQ(sums_in(text), (StackSums{{"Main;Add(int, int)", 3}, {"Main", 4}})) << text;
    }
}

TEST(Folded, ABadLineIsNamed) {
    for (const char* line : {"Main", "Main 1.5", "Main -1", "Main 1,000", "Main;Add(int, int)", "12",
                             "Main 99999999999999999999", "Main 9223372036854775807"}) {
        EXPECT_THAT(load_text("Main 1\r\n\r\n" + std::string(line) + "\r\nMain 1").error().cause, HasSubstr("line 3"))
            << line;
    }
}

TEST(Folded, WhatIsNotUtf8TextIsRefusedWithTheCure) {
    EXPECT_THAT(load_text(std::string("\xff\xfeM\0 \0"
                                      "1\0",
                                      8))
                    .error()
                    .cure,
                HasSubstr("UTF-8"));
    EXPECT_THAT(load_text("").error().cause, HasSubstr("is empty"));
}

TEST(Folded, FiltersWorkOnTheSpellingOfNames) {
    const std::string text = "libc!start;Shop.Cart<List<T>>.Add<U>(T);libc!memcpy;[kernel] 1\nProgram.<Main>$(int) 2\n";
    EXPECT_EQ(sums_in(text, {.focus = {"Shop.Cart.Add"}, .managed_only = true}),
              (StackSums{{"Shop.Cart<List<T>>.Add<U>(T)", 1}}));
    EXPECT_EQ(sums_in(text, {.focus = {"Program.<Main>$"}}), (StackSums{{"Program.<Main>$(int)", 2}}));
    profile::Profile profile = load_text(text).value();
    EXPECT_THAT(apply_filter(profile, {.from_ns = 1}).error().cause, HasSubstr("--from needs a recording"));
}

TEST(Folded, TypesAndInlinedFramesAreKnownByTheirSpelling) {
    for (const char* name :
         {"[System.Byte[]]", "[Shop.Order]", "[Order]", "[Shop.Box<System.Int32, A.B>]", "[A.<Run>d__4]"})
        EXPECT_EQ(function_spelled(name).kind, profile::FrameKind::type) << name;
    for (const char* name : {"[vdso]", "[libc.so.6]", "[System.Linq.dll]", "[Native Code]", "[native]", "[]", "["})
        EXPECT_EQ(function_spelled(name).kind, profile::FrameKind::native) << name;
    EXPECT_TRUE(function_spelled("A.T.Add(int) [inlined]").is_inlined);
    EXPECT_FALSE(function_spelled("A.T.Add(int)").is_inlined);
    const std::string text = "Main;lambda_method1 [inlined];[Shop.Order] 1\nMain;Other 2\n";
    for (const char* glob : {"lambda_method1", "Shop.Order"})
        EXPECT_EQ(sums_in(text, {.focus = {glob}}), (StackSums{{"Main;lambda_method1 [inlined];[Shop.Order]", 1}}));
}

TEST(Folded, MergesWithARecordingBySamples) {
    const ScratchFolder folder;
    RecordingBuilder recording;
    recording.process().user("A.T.M", 5 * ms).user("A.T.M", 5 * ms);
    recording.process(2, "csc").user("A.T.M", 5 * ms);
    ASSERT_TRUE(write_file(folder / "a.folded", "A.T.M() 40\n"));
    auto profile = load_profile({recording.save(folder / "renamed.bin"), folder / "a.folded", folder / "renamed.bin"});
    ASSERT_TRUE(apply_filter(profile.value(), {}));
    EXPECT_EQ(profile->metric_named(""), Metric::samples);
    EXPECT_EQ(folded_text(*profile, Metric::samples), "A.T.M() 44\n");
    EXPECT_THAT(profile->metric_named("cpu").error().cause, HasSubstr("a.folded has no metric 'cpu'"));
}

TEST(Folded, AStackAHundredThousandDeepRoundTrips) {
    std::string text = "Main";
    for (int i = 1; i < 100'000; ++i) text += ";Recurse";
    text += " 2\n";
    EXPECT_TRUE(folded_text(load_text(text).value(), Metric::samples) == text);
}

TEST(Folded, RandomStacksRoundTrip) {
    EXPECT_TRUE(rc::check([] {
        const std::vector<std::string> names{"A.B(int, string)", "libc.so.6!read", "[kernel]", "名前 2", "7", "x"};
        StackSums expected;
        std::string text;
        for (int lines = *rc::gen::inRange(1, 60); lines > 0; --lines) {
            std::string stack = *rc::gen::elementOf(names);
            for (int depth = *rc::gen::inRange(0, 8); depth > 0; --depth) stack += ";" + *rc::gen::elementOf(names);
            const uint64_t count = *rc::gen::inRange<uint64_t>(1, uint64_t{1} << 40);
            expected[stack] += count;
            text += stack + " " + std::to_string(count) + "\n";
        }
        const std::string written = folded_text(load_text(text).value(), Metric::samples);
        RC_ASSERT(split(written, '\n').size() == expected.size());
        RC_ASSERT(sums_in(written) == expected);
    }));
}

}  // namespace
}  // namespace clrscope::formats

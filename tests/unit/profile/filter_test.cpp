// Narrowing a Profile.
#include "profile/filter.h"

#include <gmock/gmock.h>

#include "profile/stack_sums.h"

namespace clrscope::profile {
namespace {

using namespace fixtures;

uint64_t ms_left(const Filter& filter, Profile profile = shop_profile()) {
    EXPECT_TRUE(apply_filter(profile, filter));
    return profile.total(Metric::cpu) / ms;
}

std::vector<Miss> misses_of(const Filter& filter) {
    Profile profile = shop_profile();
    return apply_filter(profile, filter).value();
}

Profile shop_under_dotnet_run() {
    RecordingBuilder recording;
    recording.process({.pid = 9, .name = "dotnet", .command_line = {"dotnet", "run"}}).user("Cli.Run.Main", 300 * ms);
    recording.shop();
    return profile_of(recording);
}

TEST(Filter, FocusAndIgnoreLookAtTheWholeStack) {
    EXPECT_EQ(ms_left({}), 100);
    EXPECT_EQ(ms_left({.focus = {"Shop.Cart.Total"}}), 65);
    EXPECT_EQ(ms_left({.focus = {"Shop.Cart.Total()"}}), 65);
    EXPECT_EQ(ms_left({.focus = {"*.Save", "libcoreclr!*"}}), 23);
    EXPECT_EQ(ms_left({.ignore = {"[kernel]"}}), 90);
    EXPECT_EQ(ms_left({.focus = {"Shop.*"}, .ignore = {"Json.*"}}), 55);
}

TEST(Filter, ValuesStayWithTheirSamples) {
    Profile profile = shop_profile();
    ASSERT_TRUE(apply_filter(profile, {.focus = {"libc!write"}}));
    EXPECT_EQ(stack_sums(profile, Metric::kernel),
              (StackSums{{"libc!start;Shop.App.Main();Shop.Cart.Save();libc!write;[kernel]", 10 * ms}}));
    EXPECT_EQ(profile.total(Metric::user), 5 * ms);
}

TEST(Filter, ThreadsAreChosenByIdOrName) {
    EXPECT_EQ(ms_left({.threads = {"102"}}), 12);
    EXPECT_EQ(ms_left({.threads = {".NET*", "main"}}), 88);
}

TEST(Filter, FromIsInclusiveAndToIsNot) {
    EXPECT_EQ(ms_left({.from_ns = 200 * ms, .to_ns = 400 * ms}), 35);
    EXPECT_EQ(ms_left({.from_ns = 601 * ms}), 8);
    EXPECT_EQ(ms_left({.to_ns = 101 * ms}), 30);
}

TEST(Filter, TimesCountFromTheEarliestStartOfAllFiles) {
    RecordingBuilder later;
    later.process(1, "later", 7000 * ms).at_ms(100).user("A.T.M", 1 * ms);
    RecordingBuilder earlier;
    earlier.process(2, "earlier", 5000 * ms).at_ms(100).user("A.T.M", 2 * ms).at_ms(2150).user("A.T.M", 4 * ms);
    const Profile merged = profile_of(earlier, profile_of(later));
    EXPECT_EQ(ms_left({.to_ns = 2100 * ms}, merged), 2);
    EXPECT_EQ(ms_left({.from_ns = 2100 * ms}, merged), 5);
}

TEST(Filter, BuildProcessesAreLeftOutUnlessAskedForOrAlone) {
    EXPECT_EQ(ms_left({}, shop_under_dotnet_run()), 100);
    EXPECT_EQ(ms_left({.all_processes = true}, shop_under_dotnet_run()), 400);
    EXPECT_EQ(ms_left({.processes = {"9"}}, shop_under_dotnet_run()), 300);
    EXPECT_EQ(ms_left({.processes = {"dot*", "shop"}}, shop_under_dotnet_run()), 400);
    EXPECT_EQ(ms_left({.threads = {"main"}}, shop_under_dotnet_run()), 80);

    RecordingBuilder alone;
    alone.process(3, "csc").user("Roslyn.Csc.Main", 7 * ms);
    EXPECT_EQ(ms_left({}, profile_of(alone)), 7);
}

TEST(Filter, ManagedOnlyGivesNativeTimeToTheNearestManagedCallerAndKeepsTheTotal) {
    RecordingBuilder recording;
    recording.shop()
        .user("Shop.App.Main libc!qsort [stub] Shop.Cart.Compare [unknown]", 1)
        .user("[truncated] libc!x", 2);
    Profile profile = profile_of(recording);
    ASSERT_TRUE(apply_filter(profile, {.managed_only = true}));
    EXPECT_EQ(stack_sums(profile),
              (StackSums{{"Shop.App.Main();Shop.Cart.Total()", 40 * ms},
                         {"Shop.App.Main();Shop.Cart.Total();Json.Text.Parse();Json.Text.Parse()", 25 * ms},
                         {"Shop.App.Main();Shop.Cart.Save()", 15 * ms},
                         {"Shop.App.Main();Shop.Cart.Compare()", 1},
                         {"[truncated];Json.Text.Parse()", 12 * ms},
                         {"[native]", 8 * ms + 2}}));
}

TEST(Filter, FocusSeesNativeFramesEvenWithManagedOnly) {
    EXPECT_EQ(ms_left({.focus = {"libc!write"}, .managed_only = true}), 15);
}

TEST(Filter, EachPatternThatMatchesNothingIsReported) {
    using Option = Miss::Option;
    using Misses = std::vector<Miss>;
    EXPECT_EQ(misses_of({.focus = {"Shop.*"}, .threads = {"main"}, .from_ns = 0}), Misses{});
    EXPECT_EQ(misses_of({.focus = {"Cart", "Shop.*"}, .ignore = {"x"}}),
              (Misses{{Option::focus, "Cart"}, {Option::ignore, "x"}}));
    EXPECT_EQ(misses_of({.focus = {"Shop.*"}, .threads = {"worker"}}), (Misses{{Option::focus, "Shop.*"}}));
    EXPECT_EQ(misses_of({.focus = {"Shop.*"}, .processes = {"11"}}), (Misses{{Option::process, "11"}}));
    EXPECT_EQ(misses_of({.threads = {"idle"}}), (Misses{{Option::thread, "idle"}}));
    EXPECT_EQ(misses_of({.from_ns = 5000 * ms}), (Misses{{Option::time, ""}}));
}

}  // namespace
}  // namespace clrscope::profile

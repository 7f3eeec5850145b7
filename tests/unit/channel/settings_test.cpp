// Settings as users write them, and the names of output files.
#include "channel/settings.h"

#include <gmock/gmock.h>

namespace clrscope::channel {
namespace {

auto sampling_in(const SettingsText& text) {
    const Settings settings = parse_settings(text).value();
    return std::tuple(settings.rate_hz, settings.clock, settings.delay_ns, settings.duration_ns);
}

TEST(Settings, ThoseOfATracePassThroughTheEnvironment) {
    const SettingsText text{.is_trace = true, .includes = {"A.*", "b"}, .count_only = true, .most_paths = "7"};
    const auto variables = variables_for(text).value();
    for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
    auto settings = parse_settings(settings_in_environment()).value();
    for (const auto& [name, value] : variables) unsetenv(name.c_str());
    EXPECT_EQ(settings.trace.value().fields(), std::tuple(text.includes, text.excludes, false, true, 7U));
    EXPECT_FALSE(variables_for({.includes = {"a,b"}}));
}

TEST(Settings, EmptyTextGivesTheDefaults) {
    EXPECT_EQ(sampling_in({}), std::tuple(1000U, ClockChoice::automatic, 0U, 0U));
}

TEST(Settings, EachIsRead) {
    EXPECT_EQ(sampling_in({"10000", "timer", "250ms", "5m"}),
              std::tuple(10'000U, ClockChoice::timer, 250'000'000U, 300'000'000'000U));
    EXPECT_EQ(sampling_in({"1", "perf", "0"}), std::tuple(1U, ClockChoice::perf, 0U, 0U));
    EXPECT_EQ(parse_settings({.clock = "auto"}).value().clock, ClockChoice::automatic);
}

TEST(Settings, AWrongOneIsAUsageErrorWithACure) {
    const std::vector<std::pair<SettingsText, std::string>> cases{
        {{"0"}, "'0'"},          {{"10001"}, "'10001'"},         {{"-5"}, "'-5'"},
        {{"1.5"}, "'1.5'"},      {{"4294967297"}, "4294967297"}, {{.clock = "wall"}, "'wall'"},
        {{.delay = "x"}, "'x'"}, {{.duration = "y"}, "'y'"},     {{.duration = "0"}, "no time"}};
    for (const auto& [text, named] : cases) {
        const auto parsed = parse_settings(text);
        ASSERT_FALSE(parsed) << named;
        EXPECT_THAT(parsed.error().cause, testing::HasSubstr(named));
        EXPECT_TRUE(parsed.error().is_usage && !parsed.error().cure.empty()) << named;
    }
}

TEST(OutputPattern, EveryFieldIsReplacedAndTheRestKept) {
    EXPECT_EQ(expand_output_pattern("/d/{name}/{pid}{pid}-{other}-{name", "Shop.Web-2", 12),
              "/d/Shop.Web-2/1212-{other}-{name");
    EXPECT_THAT(expand_output_pattern(default_output_pattern, "app", 7),
                testing::MatchesRegex("app-7-[0-9]{8}-[0-9]{6}\\.clrscope"));
}

TEST(OutputPattern, AProgramsNameCannotLeaveTheFolderOrPassForAnOption) {
    const auto expanded = [](std::string_view name) { return expand_output_pattern("{name}", name, 1); };
    EXPECT_EQ(expanded("../../etc"), "_._.._etc");
    EXPECT_EQ(expanded("-rf $(x)\n"), "_rf___x__");
    EXPECT_EQ(expanded("{name}{pid}"), "_name__pid_");
    EXPECT_EQ(expanded(std::string(300, 'a')), std::string(64, 'a'));
    EXPECT_EQ(expanded(""), "");
}

}  // namespace
}  // namespace clrscope::channel

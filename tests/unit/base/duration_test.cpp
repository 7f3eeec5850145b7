// Lengths of time as users write them.
#include "base/duration.h"

#include <gtest/gtest.h>

#include <vector>

namespace clrscope {
namespace {

using namespace std::chrono_literals;

TEST(Duration, ReadsEveryDocumentedForm) {
    const std::vector<std::pair<const char*, std::chrono::nanoseconds>> forms{{"30", 30s},
                                                                              {"30s", 30s},
                                                                              {"1.5s", 1500ms},
                                                                              {"250ms", 250ms},
                                                                              {"0.001ms", 1us},
                                                                              {"5m", 5min},
                                                                              {"2h", 2h},
                                                                              {"0", 0s},
                                                                              {"01:30", 90s},
                                                                              {"01:02:03", 1h + 2min + 3s},
                                                                              {"02:03:04:05", 51h + 4min + 5s},
                                                                              {"3650:00:00:00", 87600h}};
    for (const auto& [text, length] : forms) EXPECT_EQ(parse_duration(text).value_or(-1ns), length) << text;
}

TEST(Duration, AnythingElseIsAUsageErrorThatQuotesItAndShowsTheForms) {
    for (const std::string text : {"",
                                   "s",
                                   "ms",
                                   "-1",
                                   "+1",
                                   " 1",
                                   "1 s",
                                   "1d",
                                   "1sm",
                                   "1m30s",
                                   "1,5",
                                   "1e3",
                                   "0x10",
                                   "inf",
                                   "nan",
                                   ":",
                                   "1:",
                                   ":1",
                                   "1:-2",
                                   "1:2s",
                                   "1:2:3:4:5",
                                   "3650:00:00:01",
                                   "99999999999999999999999"}) {
        const auto length = parse_duration(text);
        ASSERT_FALSE(length) << text;
        EXPECT_TRUE(length.error().is_usage);
        EXPECT_EQ(length.error().cause, "'" + text + "' is not a length of time");
        EXPECT_NE(length.error().cure.find("250ms"), std::string::npos);
    }
}

}  // namespace
}  // namespace clrscope

// Choosing an export format.
#include "formats/format.h"

#include <gmock/gmock.h>

namespace clrscope::formats {
namespace {

TEST(Format, IsChosenByNameOrEnding) {
    EXPECT_EQ(format_named("hot"), Format::hot);
    EXPECT_EQ(format_of_path("a.json/b.folded"), Format::folded);
    EXPECT_FALSE(has_export_ending("app.clrscope"));
}

TEST(Format, OneThatCannotBeWrittenNamesThoseThatCan) {
    for (const char* path : {"a.html", "a.speedscope.json", "a.trace.json", "a.pb.gz", "a.callchain.json"}) {
        EXPECT_TRUE(has_export_ending(path));
        const Failure failure = format_of_path(path).error();
        EXPECT_FALSE(failure.is_usage);
        EXPECT_THAT(failure.cure, testing::ContainsRegex("folded.*hot"));
    }
}

TEST(Format, ABareJsonOrAnUnknownNameIsWrongUsage) {
    EXPECT_TRUE(format_of_path("a.json").error().is_usage);
    EXPECT_TRUE(format_of_path("folder").error().is_usage);
    EXPECT_TRUE(format_named("svg").error().is_usage);
}

}  // namespace
}  // namespace clrscope::formats

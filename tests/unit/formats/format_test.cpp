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

TEST(Format, AnEndingCanHaveTwoParts) {
    for (const char* path : {"a.b.html", "a.b.speedscope.json", "a.b.trace.json", "a.b.pb.gz", "a.b.callchain.json"}) {
        EXPECT_TRUE(has_export_ending(path) && format_of_path(path));
        EXPECT_EQ(without_export_ending(path), "a.b");
    }
}

TEST(Format, ABareJsonOrAnUnknownNameIsWrongUsage) {
    EXPECT_TRUE(format_of_path("a.json").error().is_usage);
    EXPECT_TRUE(format_of_path("folder").error().is_usage);
    EXPECT_TRUE(format_named("svg").error().is_usage);
}

}  // namespace
}  // namespace clrscope::formats

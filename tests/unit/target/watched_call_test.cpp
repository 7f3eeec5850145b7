// Values as they come from another process.
#include "target/watched_call.h"

#include <gtest/gtest.h>

namespace clrscope::target {
namespace {

TEST(WatchedValue, GivesAHiddenFieldANameOfItsOwn) {
    const auto value = value_of({{.children = 2}, {.name = "id", .children = 1}, {.name = "id"}, {.name = "id"}});
    ASSERT_TRUE(value);
    EXPECT_EQ(value->parts.at(0).parts.at(0).name, "id");
    EXPECT_EQ(value->parts.at(1).name, "id#2");
}

TEST(WatchedValue, RefusesWhatIsNoTree) {
    EXPECT_FALSE(value_of({}));
    EXPECT_FALSE(value_of({{.children = UINT32_MAX}, {}}));
    EXPECT_FALSE(value_of({{.children = 0}, {}}));
    std::vector<channel::ValueNode> deep(100'000, {.children = 1});
    deep.emplace_back();
    EXPECT_FALSE(value_of(deep));
}

}  // namespace
}  // namespace clrscope::target

// Matching names against GLOBs.
#include "base/glob.h"

#include <gtest/gtest.h>

#include <string>

namespace clrscope {
namespace {

TEST(Glob, StarCrossesDotsAndTheWholeNameMustMatch) {
    for (const char* glob : {"Shop.Cart.Add", "*", "Shop*", "*Add", "*.Cart.*", "S**d", "Shop.Cart.Add*", "*t.A*d"}) {
        EXPECT_TRUE(glob_matches(glob, "Shop.Cart.Add")) << glob;
    }
    for (const char* glob : {"", "Cart", "Shop.Cart", "shop*", "*Cart", "Shop.Cart.Ad?", "*Add*Add", "*Add*d"}) {
        EXPECT_FALSE(glob_matches(glob, "Shop.Cart.Add")) << glob;
    }
}

TEST(Glob, BracketsStandForThemselves) {
    EXPECT_TRUE(glob_matches("[kernel]", "[kernel]"));
    EXPECT_FALSE(glob_matches("[kernel]", "k"));
}

TEST(Glob, StartAndEndDoNotShareCharacters) { EXPECT_FALSE(glob_matches("ab*ba", "aba")); }

TEST(Glob, ManyStarsDoNotBacktrack) {
    std::string glob;
    for (int i = 0; i < 200; ++i) glob += "a*";
    EXPECT_FALSE(glob_matches(glob + "b", std::string(5000, 'a')));
}

}  // namespace
}  // namespace clrscope

// The file that holds the page. tests/browser reads it.
#include "viewer/page.h"

#include <gtest/gtest.h>

#include "base/base64.h"
#include "profile/stack_sums.h"

namespace clrscope::viewer {
namespace {

TEST(Page, Base64IsThatOfRfc4648) {
    EXPECT_EQ(base64(""), "");
    EXPECT_EQ(base64("f"), "Zg==");
    EXPECT_EQ(base64("fo"), "Zm8=");
    EXPECT_EQ(base64("foobar"), "Zm9vYmFy");
    EXPECT_EQ(base64("\xff\xef\xfe"), "/+/+");
}

TEST(Page, AFailureToWriteIsReturned) {
    const formats::LineWriter full([](std::string_view) { return Expected<>(fail("the disk is full")); });
    const auto written = write_page(fixtures::shop_profile(), profile::Metric::cpu, full);
    ASSERT_FALSE(written);
    EXPECT_EQ(written.error().cause, "the disk is full");
}

}  // namespace
}  // namespace clrscope::viewer

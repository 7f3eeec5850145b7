// The ends of each range, as .NET prints them. The bits are those of its documented layouts.
#include "cli/scalar_text.h"

#include <gtest/gtest.h>

#include <bit>

namespace clrscope::cli {
namespace {

using enum channel::ValueForm;

std::string spelt(channel::ValueForm form, uint64_t bits, uint64_t more_bits = 0) {
    return scalar_text({.form = form, .bits = bits, .more_bits = more_bits});
}

TEST(ScalarText, DatesAndTimes) {
    EXPECT_EQ(spelt(date_time, 0), "0001-01-01T00:00:00");
    EXPECT_EQ(spelt(date_time, 3'155'378'975'999'999'999), "9999-12-31T23:59:59.9999999");
    EXPECT_EQ(spelt(date_time, 621'355'968'000'000'000 | uint64_t{1} << 62), "1970-01-01T00:00:00Z");
    EXPECT_EQ(spelt(date_time_offset, 621'355'968'000'000'000, 345), "1970-01-01T05:45:00+05:45");
    EXPECT_EQ(spelt(time_span, uint64_t{1} << 63), "-10675199.02:48:05.4775808");
    EXPECT_EQ(spelt(date, 3'652'058), "9999-12-31");
    EXPECT_EQ(spelt(time_of_day, 863'999'999'999), "23:59:59.9999999");
    EXPECT_EQ(unix_time_text(951'782'400'000'001'999), "2000-02-29T00:00:00.000001Z");
}

TEST(ScalarText, Numbers) {
    EXPECT_EQ(spelt(decimal, 0xffffffff'801c0000, ~uint64_t{0}), "-7.9228162514264337593543950335");
    EXPECT_EQ(spelt(decimal, 0x00030000, 5), "0.005");
    EXPECT_EQ(spelt(single, std::bit_cast<uint32_t>(0.3F)), "0.3");
    EXPECT_EQ(spelt(real, 0xfff0'0000'0000'0000), "-Infinity");
}

}  // namespace
}  // namespace clrscope::cli

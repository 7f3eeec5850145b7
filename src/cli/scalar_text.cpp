// Spells the values that have no parts, from their bits in the program's memory.
#include "cli/scalar_text.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <chrono>
#include <cmath>

#include "clrscope/text.h"
#include "metadata/cursor.h"

namespace clrscope::cli {
namespace {

using channel::ValueForm;

constexpr uint64_t ticks_a_second = 10'000'000;
constexpr uint64_t ticks_a_day = ticks_a_second * 86'400;
constexpr uint64_t days_before_1970 = 719'162;
constexpr uint64_t ticks_of_date_time = ~uint64_t{0} >> 2;  // the rest says whether it is UTC

std::string real_text(auto number) {
    if (std::isnan(number)) return "NaN";
    if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
    return fmt::format("{}", number);
}

// A sign and a scale, and then 96 bits.
std::string decimal_text(uint64_t head, uint64_t low) {
    std::array<uint64_t, 3> words{head >> 32, low >> 32, low & 0xffffffff};
    const size_t scale = head >> 16 & 0xff;
    std::string digits;
    while (digits.size() <= scale || (words[0] | words[1] | words[2]) != 0) {
        uint64_t rest = 0;
        for (uint64_t& word : words) {
            const uint64_t part = rest << 32 | word;
            word = part / 10;
            rest = part % 10;
        }
        digits.insert(digits.begin(), static_cast<char>('0' + rest));
    }
    if (scale != 0) digits.insert(digits.size() - scale, ".");
    return (head >> 31 & 1) != 0 ? "-" + digits : digits;
}

std::string date_text(uint64_t days_from_year_1) {
    const std::chrono::year_month_day date{
        std::chrono::sys_days(std::chrono::days(static_cast<int64_t>(days_from_year_1 - days_before_1970)))};
    return fmt::format("{:04}-{:02}-{:02}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
}

std::string time_of_day_text(uint64_t ticks) {
    const uint64_t seconds = ticks % ticks_a_day / ticks_a_second, rest = ticks % ticks_a_second;
    return fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60) +
           (rest == 0 ? "" : fmt::format(".{:07}", rest));
}

std::string date_time_text(uint64_t ticks) { return date_text(ticks / ticks_a_day) + "T" + time_of_day_text(ticks); }

std::string offset_date_text(uint64_t utc, int64_t minutes) {
    return date_time_text((utc & ticks_of_date_time) + minutes * 60 * ticks_a_second) +
           fmt::format("{}{:02}:{:02}", minutes < 0 ? '-' : '+', std::abs(minutes) / 60, std::abs(minutes) % 60);
}

std::string time_span_text(uint64_t bits) {
    const bool is_negative = static_cast<int64_t>(bits) < 0;
    const uint64_t ticks = is_negative ? 0 - bits : bits;
    return (is_negative ? "-" : "") + (ticks < ticks_a_day ? "" : fmt::format("{}.", ticks / ticks_a_day)) +
           time_of_day_text(ticks);
}

}  // namespace

std::string scalar_text(const channel::ValueNode& value) {
    const uint64_t bits = value.bits;
    switch (value.form) {
        case ValueForm::boolean: return bits != 0 ? "true" : "false";
        case ValueForm::character: return to_utf8(std::u16string(1, static_cast<char16_t>(bits)));
        case ValueForm::signed_integer: return std::to_string(static_cast<int64_t>(bits));
        case ValueForm::unsigned_integer: return std::to_string(bits);
        case ValueForm::single: return real_text(std::bit_cast<float>(static_cast<uint32_t>(bits)));
        case ValueForm::real: return real_text(std::bit_cast<double>(bits));
        case ValueForm::pointer: return fmt::format("{:#x}", bits);
        case ValueForm::decimal: return decimal_text(bits, value.more_bits);
        case ValueForm::date_time: return date_time_text(bits & ticks_of_date_time) + (bits >> 62 == 1 ? "Z" : "");
        case ValueForm::date_time_offset: return offset_date_text(bits, static_cast<int16_t>(value.more_bits));
        case ValueForm::time_span: return time_span_text(bits);
        case ValueForm::date: return date_text(static_cast<uint32_t>(bits) % (1U << 23));
        case ValueForm::time_of_day: return time_of_day_text(bits);
        case ValueForm::guid:
            return metadata::Cursor(std::bit_cast<std::array<uint8_t, 16>>(std::array{bits, value.more_bits})).guid();
        default: return value.text;
    }
}

std::string unix_time_text(uint64_t unix_ns) {
    const uint64_t whole_seconds = unix_ns / 1'000'000'000;
    return date_time_text(days_before_1970 * ticks_a_day + whole_seconds * ticks_a_second) +
           fmt::format(".{:06}Z", unix_ns / 1000 % 1'000'000);
}

}  // namespace clrscope::cli

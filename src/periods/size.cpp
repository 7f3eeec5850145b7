// Numbers and sizes as users write them.
#include "periods/size.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <string>

namespace clrscope::periods {
namespace {

constexpr std::string_view number_characters = "0123456789.";

}  // namespace

std::optional<double> parse_number(std::string_view text) {
    if (text.find_first_not_of(number_characters) != std::string_view::npos) return std::nullopt;
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<double> parse_size(std::string_view text) {
    const size_t digits = std::min(text.find_first_not_of(number_characters), text.size());
    const std::optional<double> number = parse_number(text.substr(0, digits));
    std::string unit;
    for (const unsigned char each : text.substr(digits)) {
        if (each != ' ') unit += static_cast<char>(std::tolower(each));
    }
    if (!number || unit.empty() || unit == "b") return number;
    double bytes = *number;
    for (const std::string prefix : {"k", "m", "g", "t"}) {
        bytes *= 1024;
        if (unit == prefix || unit == prefix + "b" || unit == prefix + "ib") return bytes;
    }
    return std::nullopt;
}

}  // namespace clrscope::periods

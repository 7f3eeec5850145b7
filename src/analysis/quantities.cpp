// Numbers as people read them.
#include "analysis/quantities.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clrscope::analysis {
namespace {

std::string three_digits(double amount, std::string_view unit) {
    const int decimals = amount < 9.995 ? 2 : amount < 99.95 ? 1 : 0;
    return fmt::format("{:.{}f} {}", amount, decimals, unit);
}

}  // namespace

std::string count_text(uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string count_text(uint64_t count, std::string_view noun) {
    const char* plural = noun.ends_with('s') ? "es" : "s";
    return fmt::format("{} {}{}", count_text(count), noun, count == 1 ? "" : plural);
}

std::string time_text(uint64_t nanoseconds) {
    if (nanoseconds == 0) return "0";
    if (nanoseconds < 1000) return fmt::format("{} ns", nanoseconds);
    double amount = static_cast<double>(nanoseconds) / 1000;
    const char* unit = "us";
    for (const char* larger : {"ms", "s"}) {
        if (amount < 999.5) break;
        amount /= 1000;
        unit = larger;
    }
    return three_digits(amount, unit);
}

std::string bytes_text(uint64_t bytes) {
    if (bytes < 1000) return fmt::format("{} B", bytes);
    double amount = static_cast<double>(bytes) / 1024;
    const char* unit = "KB";
    for (const char* larger : {"MB", "GB", "TB"}) {
        if (amount < 999.5) break;
        amount /= 1024;
        unit = larger;
    }
    return three_digits(amount, unit);
}

std::string value_text(uint64_t value, profile::Unit unit) {
    if (unit == profile::Unit::bytes) return bytes_text(value);
    return unit == profile::Unit::nanoseconds ? time_text(value) : count_text(value);
}

std::string rate_text(double rate, profile::Unit unit) {
    if (unit == profile::Unit::count && rate < 9.95) return fmt::format("{:.1f}", rate);
    return value_text(static_cast<uint64_t>(std::min(std::round(rate), 0x1p63)), unit);
}

std::string percent_text(uint64_t part, uint64_t whole) {
    const double percent = whole == 0 ? 0 : 100.0 * static_cast<double>(part) / static_cast<double>(whole);
    return part != 0 && percent < 0.05 ? "<0.1%" : fmt::format("{:.1f}%", percent);
}

std::string place_text(std::string_view file, uint32_t line) {
    // The path is that of the machine that compiled it.
    return fmt::format("{}:{}", file.substr(file.find_last_of("/\\") + 1), line);
}

}  // namespace clrscope::analysis

// Numbers as people read them.
#include "cli/quantities.h"

#include <fmt/format.h>

namespace clrscope::cli {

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
    const int decimals = amount < 9.995 ? 2 : amount < 99.95 ? 1 : 0;
    return fmt::format("{:.{}f} {}", amount, decimals, unit);
}

std::string value_text(uint64_t value, profile::Unit unit) {
    return unit == profile::Unit::nanoseconds ? time_text(value) : count_text(value);
}

std::string percent_text(uint64_t part, uint64_t whole) {
    const double percent = whole == 0 ? 0 : 100.0 * static_cast<double>(part) / static_cast<double>(whole);
    return part != 0 && percent < 0.05 ? "<0.1%" : fmt::format("{:.1f}%", percent);
}

}  // namespace clrscope::cli

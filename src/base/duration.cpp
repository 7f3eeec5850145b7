// Lengths of time as users write them, and the clocks that recordings use.
#include "base/duration.h"

#include <array>
#include <charconv>
#include <optional>
#include <string>

namespace clrscope {
namespace {

constexpr double longest_seconds = 10.0 * 365 * 86400;

// Read as digits: parsing a double would make the agent need the maths library.
std::optional<double> number_in(std::string_view text) {
    std::string digits(text);
    double scale = 1;
    if (const size_t point = digits.find('.'); point != std::string::npos) {
        digits.erase(point, 1);
        for (size_t place = point; place < digits.size(); ++place) scale *= 10;
    }
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc{} || end != digits.data() + digits.size()) return std::nullopt;
    return static_cast<double>(value) / scale;
}

std::optional<double> seconds_of_clock_form(std::string_view text) {
    double seconds = 0;
    for (const double unit : {1, 60, 3600, 86400}) {
        const size_t colon = text.rfind(':');
        const auto part = number_in(text.substr(colon + 1));
        if (!part) return std::nullopt;
        seconds += *part * unit;
        if (colon == std::string_view::npos) return seconds;
        text = text.substr(0, colon);
    }
    return std::nullopt;
}

std::optional<double> seconds_of(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, double>, 4> units{
        {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}}};
    for (const auto& [suffix, unit] : units) {
        if (!text.ends_with(suffix)) continue;
        const auto count = number_in(text.substr(0, text.size() - suffix.size()));
        return count ? std::optional(*count * unit) : std::nullopt;
    }
    return seconds_of_clock_form(text);
}

template <class Clock>
uint64_t nanoseconds_on() {
    return std::chrono::duration_cast<std::chrono::nanoseconds>(Clock::now().time_since_epoch()).count();
}

}  // namespace

Expected<std::chrono::nanoseconds> parse_duration(std::string_view text) {
    const auto seconds = seconds_of(text);
    if (!seconds || *seconds > longest_seconds) {
        return fail_usage("'" + std::string(text) + "' is not a length of time",
                          "Write it as 30, 30s, 250ms, 5m, 2h or dd:hh:mm:ss, up to ten years.");
    }
    return std::chrono::round<std::chrono::nanoseconds>(std::chrono::duration<double>(*seconds));
}

uint64_t monotonic_ns() { return nanoseconds_on<std::chrono::steady_clock>(); }
uint64_t unix_time_ns() { return nanoseconds_on<std::chrono::system_clock>(); }

}  // namespace clrscope

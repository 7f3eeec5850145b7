// How to record: what the command line, the environment and the Start message all carry.
#include "channel/settings.h"

#include <array>
#include <charconv>
#include <cstdlib>
#include <ctime>

#include "base/duration.h"

namespace clrscope::channel {
namespace {

Expected<> parse_rate(const std::string& text, uint32_t& rate_hz) {
    if (text.empty()) return {};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), rate_hz);
    if (error == std::errc{} && *end == '\0' && rate_hz >= 1 && rate_hz <= highest_rate_hz) return {};
    return fail_usage("'" + text + "' is not a sampling rate", "Give samples a second, from 1 to 10000.");
}

Expected<> parse_clock(const std::string& text, ClockChoice& clock) {
    if (text == "perf") clock = ClockChoice::perf;
    if (text == "timer") clock = ClockChoice::timer;
    if (clock != ClockChoice::automatic || text.empty() || text == "auto") return {};
    return fail_usage("'" + text + "' is not a clock", "Choose auto, perf or timer.");
}

Expected<> parse_time(const std::string& text, uint64_t& ns) {
    if (text.empty()) return {};
    return parse_duration(text).map([&](std::chrono::nanoseconds time) { ns = time.count(); });
}

std::string plain_name(std::string_view name) {
    constexpr size_t longest = 64;
    std::string plain(name.substr(0, longest));
    for (char& each : plain) {
        const bool is_letter = (each | 0x20) >= 'a' && (each | 0x20) <= 'z';
        const bool joins = (each == '.' || each == '-') && &each != plain.data();
        if (!is_letter && !joins && (each < '0' || each > '9')) each = '_';
    }
    return plain;
}

std::string local_time_stamp() {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%Y%m%d-%H%M%S", localtime_r(&now, &parts))};
}

}  // namespace

Expected<Settings> parse_settings(const SettingsText& text) {
    Settings settings;
    for (const auto& parsed :
         {parse_rate(text.rate, settings.rate_hz), parse_clock(text.clock, settings.clock),
          parse_time(text.delay, settings.delay_ns), parse_time(text.duration, settings.duration_ns)}) {
        if (!parsed) return fail(parsed.error());
    }
    if (!text.duration.empty() && settings.duration_ns == 0) {
        return fail_usage("a recording cannot last for no time", "Leave the duration out to record until the end.");
    }
    return settings;
}

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

std::string expand_output_pattern(std::string_view pattern, std::string_view name, int pid) {
    const std::array<std::pair<std::string_view, std::string>, 3> fields{
        {{"{name}", plain_name(name)}, {"{pid}", std::to_string(pid)}, {"{time}", local_time_stamp()}}};
    std::string path(pattern);
    for (const auto& [field, value] : fields) {
        for (size_t at = path.find(field); at != std::string::npos; at = path.find(field, at)) {
            path.replace(at, field.size(), value);
        }
    }
    return path;
}

}  // namespace clrscope::channel

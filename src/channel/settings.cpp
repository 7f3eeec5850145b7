// How to record: what the command line, the environment and the Start message all carry.
#include "channel/settings.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <ctime>

#include "base/duration.h"
#include "base/process.h"

namespace clrscope::channel {
namespace {

template <class Member>
using Variable = std::pair<const char*, Member SettingsText::*>;

constexpr std::array<Variable<std::string>, 6> text_variables{{{"CLRSCOPE_EVENTS", &SettingsText::events},
                                                               {"CLRSCOPE_RATE", &SettingsText::rate},
                                                               {"CLRSCOPE_CLOCK", &SettingsText::clock},
                                                               {"CLRSCOPE_DELAY", &SettingsText::delay},
                                                               {"CLRSCOPE_DURATION", &SettingsText::duration},
                                                               {"CLRSCOPE_MAX_PATHS", &SettingsText::most_paths}}};
constexpr std::array<Variable<bool>, 5> switch_variables{{{"CLRSCOPE_ASYNC", &SettingsText::is_async},
                                                          {"CLRSCOPE_FULL_GC", &SettingsText::ends_with_full_gc},
                                                          {"CLRSCOPE_TRACE", &SettingsText::is_trace},
                                                          {"CLRSCOPE_SMALL", &SettingsText::small},
                                                          {"CLRSCOPE_COUNT_ONLY", &SettingsText::count_only}}};
constexpr std::array<Variable<std::vector<std::string>>, 2> list_variables{
    {{"CLRSCOPE_INCLUDE", &SettingsText::includes}, {"CLRSCOPE_EXCLUDE", &SettingsText::excludes}}};

bool parse_count(const std::string& text, uint32_t highest, uint32_t& count) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    return text.empty() || (error == std::errc{} && *end == '\0' && count >= 1 && count <= highest);
}

Expected<> parse_rate(const std::string& text, uint32_t& rate_hz) {
    if (parse_count(text, highest_rate_hz, rate_hz)) return {};
    return fail_usage("'" + text + "' is not a sampling rate", "Give samples a second, from 1 to 10000.");
}

Expected<> parse_trace(const SettingsText& text, std::optional<TraceSettings>& trace) {
    if (!text.is_trace) return {};
    trace = {text.includes, text.excludes, text.small, text.count_only};
    if (std::ranges::count(text.includes, "") + std::ranges::count(text.excludes, "") != 0)
        return fail_usage("a GLOB cannot be empty", "Give Namespace.Type.Method, with * for any text: 'Shop.*'");
    if (parse_count(text.most_paths, highest_path_limit, trace->most_paths)) return {};
    return fail_usage("'" + text.most_paths + "' is not a number of call paths", "Give one from 1 to 50000000.");
}

Expected<> parse_clock(const std::string& text, ClockChoice& clock) {
    if (text == "perf") clock = ClockChoice::perf;
    if (text == "timer") clock = ClockChoice::timer;
    if (clock != ClockChoice::automatic || text.empty() || text == "auto") return {};
    return fail_usage("'" + text + "' is not a clock", "Choose auto, perf or timer.");
}

Expected<> parse_events(const std::string& text, recording::Events& events) {
    using enum recording::Events;
    constexpr std::array<std::pair<std::string_view, recording::Events>, 7> choices{
        {{"cpu", cpu},
         {"wall", wall},
         {"alloc", alloc},
         {"heap", heap},
         {"exception", exception},
         {"lock", lock},
         {"all", cpu | wall | alloc | heap | exception | lock}}};
    if (text.empty()) return {};
    events = none;
    for (const std::string& name : split(text, ',')) {
        const auto choice = std::ranges::find_if(choices, [&](const auto& each) { return each.first == name; });
        if (choice == choices.end()) {
            return fail_usage("'" + name + "' is not an event",
                              "Give -e any of cpu,wall,alloc,heap,exception,lock with commas between, or all.");
        }
        events = events | choice->second;
    }
    return {};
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
    const std::tm parts = local_time(std::time(nullptr));
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%Y%m%d-%H%M%S", &parts)};
}

}  // namespace

Expected<Settings> parse_settings(const SettingsText& text) {
    Settings settings{.is_async = text.is_async, .ends_with_full_gc = text.ends_with_full_gc};
    for (const auto& parsed : {parse_events(text.events, settings.events), parse_rate(text.rate, settings.rate_hz),
                               parse_clock(text.clock, settings.clock), parse_time(text.delay, settings.delay_ns),
                               parse_time(text.duration, settings.duration_ns), parse_trace(text, settings.trace)}) {
        if (!parsed) return fail(parsed.error());
    }
    if (!text.duration.empty() && settings.duration_ns == 0) {
        return fail_usage("a recording cannot last for no time", "Leave the duration out to record until the end.");
    }
    if (settings.ends_with_full_gc && !settings.wants(recording::Events::heap)) {
        return fail_usage("--full-gc serves only the heap event", "Add heap to -e, or leave --full-gc out.");
    }
    return settings;
}

Expected<std::vector<std::pair<std::string, std::string>>> variables_for(const SettingsText& text) {
    std::vector<std::pair<std::string, std::string>> variables;
    for (const auto& [name, member] : switch_variables) {
        if (text.*member) variables.emplace_back(name, "1");
    }
    for (const auto& [name, member] : list_variables) {
        std::string joined;
        for (const std::string& glob : text.*member) {
            if (glob.find(',') != std::string::npos)
                return fail_usage("a variable cannot hold the GLOB '" + glob + "'", "Put * in place of its comma.");
            joined += (joined.empty() ? "" : ",") + glob;
        }
        if (!joined.empty()) variables.emplace_back(name, joined);
    }
    for (const auto& [name, member] : text_variables) {
        if (!(text.*member).empty()) variables.emplace_back(name, text.*member);
    }
    return variables;
}

SettingsText settings_in_environment() {
    SettingsText text;
    for (const auto& [name, member] : text_variables) text.*member = environment_variable(name);
    for (const auto& [name, member] : switch_variables) text.*member = environment_variable(name) == "1";
    for (const auto& [name, member] : list_variables) {
        text.*member = split(environment_variable(name), ',');
        std::erase(text.*member, "");
    }
    return text;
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

// How to record: what the command line, the environment and the Start message all carry.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/failure.h"
#include "recording/events.h"

namespace clrscope::channel {

constexpr uint32_t highest_rate_hz = 10'000;

enum class ClockChoice : uint32_t { automatic = 0, perf = 1, timer = 2 };

constexpr uint32_t highest_path_limit = 50'000'000;

struct TraceSettings {
    std::vector<std::string> includes;  // globs
    std::vector<std::string> excludes;
    bool small = false;
    bool count_only = false;
    uint32_t most_paths = 1'000'000;

    auto fields() { return std::tie(includes, excludes, small, count_only, most_paths); }
};

constexpr uint32_t highest_call_rate = 1'000'000;
constexpr uint32_t highest_depth = 8;
constexpr uint32_t highest_item_count = 1000;
constexpr uint32_t highest_character_count = 10'000;

struct WatchSettings {
    std::string glob;
    bool locals = false;
    uint64_t slower_than_ns = 0;
    bool threw = false;
    uint32_t limit = 0;  // 0: none
    uint32_t calls_a_second = 100;
    uint32_t depth = 2;
    uint32_t items = 10;
    uint32_t characters = 200;

    auto fields() {
        return std::tie(glob, locals, slower_than_ns, threw, limit, calls_a_second, depth, items, characters);
    }
};

constexpr uint64_t shortest_period_ns = 100'000'000;

struct PeriodSettings {
    uint64_t length_ns = 0;
    uint64_t passed_ns = 0;  // since period 0 began, when this process's recording begins
    // So many new stacks, or new frames, make the agent start its numbering again.
    uint32_t most_definitions = 90'000;

    auto fields() { return std::tie(length_ns, passed_ns, most_definitions); }
};

struct Settings {
    uint32_t rate_hz = 1000;
    ClockChoice clock = ClockChoice::automatic;
    uint64_t delay_ns = 0;
    uint64_t duration_ns = 0;            // 0: until told to stop
    std::optional<TraceSettings> trace;  // in place of sampling
    std::optional<WatchSettings> watch;  // in place of both
    recording::Events events = recording::Events::cpu;
    bool is_async = false;
    bool ends_with_full_gc = false;
    std::optional<PeriodSettings> periods;  // for a continuous recording

    bool wants(recording::Events any) const { return has_any(events, any); }
    bool needs_probes() const { return trace || watch; }
    auto fields() {
        return std::tie(rate_hz, clock, delay_ns, duration_ns, trace, watch, events, is_async, ends_with_full_gc,
                        periods);
    }
};

// As users write them. An empty one has its default.
struct SettingsText {
    std::string rate;
    std::string clock;
    std::string delay;
    std::string duration;
    bool is_trace = false;
    std::vector<std::string> includes;
    std::vector<std::string> excludes;
    bool small = false;
    bool count_only = false;
    std::string most_paths;
    std::string events;
    bool is_async = false;
    bool ends_with_full_gc = false;
};

Expected<Settings> parse_settings(const SettingsText& text);

// The same as the agent's environment variables, without those that have their default.
Expected<std::vector<std::pair<std::string, std::string>>> variables_for(const SettingsText& text);
SettingsText settings_in_environment();

// The agent's own environment variables.
namespace variable {
constexpr const char* channel = "CLRSCOPE_CHANNEL";  // set by a tool that launches the program
constexpr const char* output = "CLRSCOPE_OUTPUT";    // makes the program record itself
}  // namespace variable

constexpr std::string_view default_output_pattern = "{name}-{pid}-{time}.clrscope";

// Replaces {name}, {pid} and {time}. The name comes from a program, so only its plainest characters are kept.
std::string expand_output_pattern(std::string_view pattern, std::string_view name, int pid);

}  // namespace clrscope::channel

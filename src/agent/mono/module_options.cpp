// The options of `mono --profile=clrscope:OPTIONS`.
#include "agent/mono/module_options.h"

#include <map>
#include <set>

namespace clrscope::agent {
namespace {

constexpr const char* known_options =
    "The options are record, trace, dormant, output=FILE, duration=TIME, delay=TIME, rate=HZ, clock=CLOCK, "
    "cpu, wall, alloc, heap, exception, lock, include=GLOB, exclude=GLOB, small, count-only, max-paths=N, watch=GLOB "
    "and locals, with commas between them. The program runs "
    "without clrscope.";

struct GivenOptions {
    StartUp start_up;
    bool is_record = false;
    bool is_dormant = false;
    channel::WatchSettings watch;
};

Expected<> take(const mono::Option& option, GivenOptions& given) {
    channel::SettingsText& text = given.start_up.settings;
    const std::map<std::string_view, bool*> switches{{"record", &given.is_record},     {"trace", &text.is_trace},
                                                     {"dormant", &given.is_dormant},   {"small", &text.small},
                                                     {"count-only", &text.count_only}, {"locals", &given.watch.locals}};
    const std::map<std::string_view, std::string*> values{{"output", &given.start_up.output_pattern},
                                                          {"duration", &text.duration},
                                                          {"delay", &text.delay},
                                                          {"rate", &text.rate},
                                                          {"clock", &text.clock},
                                                          {"max-paths", &text.most_paths},
                                                          {"watch", &given.watch.glob}};
    const std::map<std::string_view, std::vector<std::string>*> lists{{"include", &text.includes},
                                                                      {"exclude", &text.excludes}};
    const auto& [key, value] = option;
    const bool is_event = std::set<std::string_view>{"cpu", "wall", "alloc", "heap", "exception", "lock"}.contains(key);
    if (is_event || switches.contains(key)) {
        if (value) return fail("the option '" + key + "' takes no value", known_options);
        if (is_event) text.events += (text.events.empty() ? "" : ",") + key;
        if (!is_event) *switches.at(key) = true;
        return {};
    }
    if (!values.contains(key) && !lists.contains(key)) return fail("'" + key + "' is not an option", known_options);
    if (value.value_or("").empty()) return fail("the option '" + key + "' needs a value after =", known_options);
    (values.contains(key) ? *values.at(key) : lists.at(key)->emplace_back()) = *value;
    return {};
}

Expected<> check_together(const mono::Options& options, const GivenOptions& given) {
    const auto refuse_any = [&](std::initializer_list<std::string_view> keys, const std::string& why,
                                const char* cure) {
        for (const std::string_view key : keys) {
            if (options.find(key)) return Expected<>(fail("the option '" + std::string(key) + "' " + why, cure));
        }
        return Expected<>();
    };
    Expected<> for_mode =
        given.is_dormant
            ? refuse_any({"record", "output", "duration", "delay", "rate", "clock", "count-only", "max-paths", "cpu",
                          "wall", "exception", "lock"},
                         "has no use with 'dormant'", "Give it to the clrscope command that attaches.")
            : refuse_any({"watch", "locals"}, "needs 'dormant', as only the tool can show values",
                         "Add it and run clrscope watch GLOB -p PID, or run: clrscope watch GLOB -- mono app.exe");
    if (!for_mode) return for_mode;
    if (given.watch.locals && given.watch.glob.empty())
        return fail("the option 'locals' needs 'watch'", "Add watch=GLOB.");
    if (given.start_up.settings.is_trace && !given.is_dormant && !given.start_up.settings.events.empty())
        return fail("events have no use with 'trace'", "Leave them out, or 'trace'.");
    return given.start_up.settings.is_trace
               ? refuse_any({"record", "rate", "clock"}, "has no use with 'trace'", "Leave one of them out.")
               : refuse_any({"include", "exclude", "small", "count-only", "max-paths"}, "needs 'trace'", "Add it.");
}

}  // namespace

Expected<ModulePlan> plan_from(const mono::Options& options, StartUp environment) {
    GivenOptions given{std::move(environment)};
    for (const mono::Option& option : options.items) {
        if (const auto taken = take(option, given); !taken) return fail(taken.error());
    }
    if (const auto checked = check_together(options, given); !checked) return fail(checked.error());

    ModulePlan plan{std::move(given.start_up)};
    if (!given.is_dormant) {
        if (plan.start_up.output_pattern.empty()) plan.start_up.output_pattern = channel::default_output_pattern;
        return plan;
    }
    plan.start_up.output_pattern.clear();
    return channel::parse_settings(plan.start_up.settings).map([&](channel::Settings settings) {
        if (!given.watch.glob.empty()) settings.watch = given.watch;
        plan.dormant = std::move(settings);
        return plan;
    });
}

}  // namespace clrscope::agent

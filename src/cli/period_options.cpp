// The options that make `record` continuous.
#include "cli/period_options.h"

#include <CLI/CLI.hpp>
#include <filesystem>

#include "base/duration.h"
#include "base/path.h"
#include "cli/exporting.h"
#include "periods/size.h"

namespace clrscope::cli {
namespace {

constexpr uint32_t continuous_rate_hz = 100;
constexpr const char* period_for_pushing = "10s";
constexpr const char* usual_most_size = "1GB";
constexpr std::chrono::hours longest_period{24};

Expected<uint64_t> parse_period(const std::string& text) {
    const auto length = parse_duration(text);
    if (!length) return fail(length.error());
    if (*length >= std::chrono::nanoseconds(channel::shortest_period_ns) && *length <= longest_period)
        return length->count();
    return fail_usage("a period cannot last " + text, "Give --every a time from 100ms to 24h, such as 10s.");
}

Expected<uint64_t> parse_cap(const std::string& text) {
    const auto bytes = periods::parse_size(text);
    if (bytes && *bytes >= 1) return static_cast<uint64_t>(std::min(*bytes, 0x1p62));
    return fail_usage("'" + text + "' is not a size", "Give --max-size a number with KB, MB, GB or TB: 500MB");
}

Expected<> check_is_for_folder(const std::string& folder) {
    std::error_code ignored;
    const bool is_for_file = folder == "-" || folder.ends_with(".clrscope") || is_export_path(folder) != false;
    if (!is_for_file || std::filesystem::is_directory(path_of(folder), ignored)) return {};
    return fail_usage("with --every or --push, -o names a folder, and '" + folder + "' looks like a file",
                      "Give a folder: -o profiles. `clrscope report` and `export` then take that folder.");
}

}  // namespace

void PeriodOptions::add_to(CLI::App& parser) {
    parser.add_option("--every", every, "Write a recording for each period this long to the folder -o, at 100 Hz")
        ->type_name("TIME");
    const auto take = [this](const std::string& condition) { conditions.push_back(condition); };
    parser
        .add_option_function<std::string>("--when", take,
                                          "Keep only periods like 'cpu>80', and the one before; can be repeated")
        ->type_name("CONDITION")
        ->trigger_on_parse();
    parser.add_option("--max-size", most_size, "Remove the oldest periods past this size; 1GB by default")
        ->type_name("SIZE");
    parser.add_option("--max-definitions", most_definitions)->check(CLI::Range(1U, 1'000'000U))->group("");
    push.add_to(parser);
}

Expected<std::optional<PeriodPlan>> PeriodOptions::plan(const std::string& folder, bool has_rate,
                                                        channel::Settings& settings) const {
    auto pushing = push.settings();
    if (!pushing) return fail(pushing.error());
    if (every.empty() && !*pushing) {
        if (conditions.empty() && most_size.empty()) return std::nullopt;
        return fail_usage(
            std::string(conditions.empty() ? "--max-size" : "--when") + " serves only a recording in periods",
            "Add --every 10s -o FOLDER.");
    }
    const auto length_ns = parse_period(every.empty() ? period_for_pushing : every);
    const auto most_bytes = parse_cap(most_size.empty() ? usual_most_size : most_size);
    if (!length_ns || !most_bytes) return fail(length_ns ? most_bytes.error() : length_ns.error());
    if (const auto checked = check_is_for_folder(folder); !checked) return fail(checked.error());

    PeriodPlan plan{folder, *most_bytes, {}, std::move(*pushing)};
    for (const std::string& text : conditions) {
        const auto condition = periods::Condition::parse(text, settings.events);
        if (!condition) return fail(condition.error());
        plan.conditions.push_back(*condition);
    }
    settings.periods = {.length_ns = *length_ns, .most_definitions = most_definitions};
    if (!has_rate) settings.rate_hz = continuous_rate_hz;
    return plan;
}

}  // namespace clrscope::cli

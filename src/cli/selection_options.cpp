// The arguments that `report`, `export` and `diff` share: files, metric and filters.
#include "cli/selection_options.h"

#include <CLI/CLI.hpp>

#include "base/duration.h"

namespace clrscope::cli {
namespace {

Expected<std::optional<int64_t>> time_option(const std::optional<std::string>& text) {
    if (!text) return std::nullopt;
    return parse_duration(*text).map(
        [](std::chrono::nanoseconds time) { return std::optional<int64_t>(time.count()); });
}

}  // namespace

void SelectionOptions::add_to(CLI::App& parser) {
    parser.add_option("FILE", request_.files, "Recordings, folded stacks or speedscope files; several are merged")
        ->type_name("");
    add_metric_and_filters_to(parser);
}

void SelectionOptions::add_metric_and_filters_to(CLI::App& parser) {
    parser
        .add_option("--by", request_.metric,
                    "cpu (the default), user, kernel or samples; with record -e, wall, blocked, lock, alloc, heap or "
                    "exception; for a trace, time or calls")
        ->type_name("METRIC");

    profile::Filter& filter = request_.filter;
    const auto add_list = [&](const char* name, std::vector<std::string>& list, const char* type, const char* help) {
        // One value each time, so that a FILE may follow.
        const auto append = [&list](const CLI::results_t& values) {
            list = values;
            return true;
        };
        parser.add_option(name, CLI::callback_t(append), help)->take_all()->type_name(type)->group("Filters");
    };
    add_list("--focus", filter.focus, "GLOB", "Only stacks that hold such a method");
    add_list("--ignore", filter.ignore, "GLOB", "No stacks that hold such a method");
    add_list("--process", filter.processes, "PID|GLOB", "Only these processes");
    add_list("--thread", filter.threads, "TID|GLOB", "Only these threads");
    parser.add_option("--from", from_, "Only samples from this time: 2s, 250ms, 5m")
        ->type_name("TIME")
        ->group("Filters");
    parser.add_option("--to", to_, "Only samples before this time")->type_name("TIME")->group("Filters");
    parser.add_flag("--managed-only", filter.managed_only, "Give native time to its managed caller")->group("Filters");
    parser.add_flag("--idle", filter.idle, "Keep the time that pool and runtime threads wait for work")
        ->group("Filters");
    parser.add_flag("--all-processes", filter.all_processes, "Keep the SDK's build processes")->group("Filters");
}

Expected<Selection> SelectionOptions::load(const Arguments& after_dashes) const {
    SelectionRequest request = request_;
    request.files.insert(request.files.end(), after_dashes.begin(), after_dashes.end());
    if (request.files.empty()) {
        return fail_usage("no FILE was given", "Name a recording, or make one with: clrscope record -- dotnet app.dll");
    }
    const auto from = time_option(from_);
    if (!from) return fail(from.error());
    const auto to = time_option(to_);
    if (!to) return fail(to.error());
    if (*from && *to && **from >= **to) {
        return fail_usage("--from " + *from_ + " is not before --to " + *to_, "Both count from the recording's start.");
    }
    request.filter.from_ns = *from;
    request.filter.to_ns = *to;
    return load_selection(request);
}

}  // namespace clrscope::cli

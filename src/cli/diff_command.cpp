// `clrscope diff`: what got slower and faster between two profiles.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>

#include "analysis/own_code.h"
#include "cli/command.h"
#include "cli/diff_text.h"
#include "cli/exporting.h"
#include "cli/selection_options.h"

namespace clrscope::cli {
namespace {

constexpr const char* diff_examples = R"(Examples:
  clrscope diff before.clrscope after.clrscope
  clrscope diff before.clrscope after.clrscope -o diff.html    Also as a flame graph
  clrscope diff main.clrscope change.clrscope --fail-above 5   As a gate in CI)";

struct DiffOptions {
    Arguments files;
    SelectionOptions selection;
    std::optional<double> fail_above;
    size_t top = 10;
    std::string output;
    bool json = false;
};

// Without --by, each has its own default. None is guessed at: folded stacks may hold nanoseconds as their samples.
Expected<> check_same_metric(const Selection& before, const Selection& after) {
    if (before.metric == after.metric) return {};
    const std::vector<profile::Metric> before_metrics = before.profile.metrics();
    const auto common = std::ranges::find_first_of(before_metrics, after.profile.metrics());
    return fail(
        fmt::format("{} measures {} and {} measures {}, so they cannot be compared", before.inputs[0],
                    name_of(before.metric), after.inputs[0], name_of(after.metric)),
        common == before_metrics.end()
            ? "Give two files that were made in the same way."
            : fmt::format("If both really hold {0}, give --by {0}. An export holds cpu, unless it was given that too.",
                          name_of(*common)));
}

Expected<> check_gate(const Comparison& comparison, double percent) {
    // A filter's typing error, or a recording that failed, must not pass for good news.
    for (const Selection* const side : {&comparison.before, &comparison.after}) {
        if (side->total != 0) continue;
        // That nothing was thrown, waited for or kept is a result, in a recording that came to its end.
        const bool can_be_none = analysis::is_charged_to_sites(side->metric) && side->metric != profile::Metric::wall;
        const bool had_none = side->unfiltered_total == 0 || !side->its_processes_had_any;
        const auto is_unfinished = [](const profile::Process& each) { return each.is_selected && !each.ended; };
        if (can_be_none && had_none && side->misses.empty() && !side->profile.processes.empty() &&
            std::ranges::none_of(side->profile.processes, is_unfinished))
            continue;
        return fail("--fail-above has nothing to compare in " + side->inputs[0],
                    "Check the filters, and that the recording has samples.");
    }
    const auto grown = comparison.grown_above(percent);
    if (grown.empty()) return {};
    const std::string others = grown.size() == 1 ? "" : fmt::format(", as did {} more", grown.size() - 1);
    const profile::Metric metric = comparison.after.metric;
    const std::string by =
        metric == comparison.after.profile.metrics().front() ? "" : " --by " + std::string(name_of(metric));
    return fail(fmt::format("{} grew by over {}% of the old total ({}){}", grown[0].name, percent,
                            comparison.share_text(grown[0]), others),
                "See what calls it with: clrscope report " + shell_quoted(comparison.after.inputs[0]) + by +
                    " --callers " + shell_quoted(grown[0].name));
}

Expected<> compare(const DiffOptions& options, const Comparison& comparison) {
    const Selection &before = comparison.before, &after = comparison.after;
    const std::string text =
        options.json ? diff_json(comparison, options.top) : diff_text(comparison, options.top, Terminal::of_output());
    return write_output(text)
        .and_then([&] { return options.output.empty() ? Expected<>() : export_difference(comparison, options.output); })
        .and_then([&] { return before.profile.intact(); })
        .and_then([&] { return after.profile.intact(); })
        .and_then([&] { return options.fail_above ? check_gate(comparison, *options.fail_above) : Expected<>(); });
}

Expected<int> run_diff(const DiffOptions& options, const Arguments& after_dashes) {
    Arguments files = options.files;
    files.insert(files.end(), after_dashes.begin(), after_dashes.end());
    if (files.size() != 2) return fail_usage("diff takes two files", "Give the earlier first: clrscope diff OLD NEW");
    if (!options.output.empty() && !options.output.ends_with(".html")) {
        return fail_usage("-o is for a page, and " + options.output + " does not end in .html",
                          "For the table in a file, use > or --json.");
    }
    if (options.fail_above && !(*options.fail_above >= 0))
        return fail_usage("--fail-above takes a percentage from 0", "For 5%, give --fail-above 5.");
    auto before = options.selection.load({files[0]});
    if (!before) return fail(before.error());
    auto after = options.selection.load({files[1]});
    if (!after) return fail(after.error());
    return check_same_metric(*before, *after).and_then([&] { return compare(options, {*before, *after}); }).map([] {
        return 0;
    });
}

}  // namespace

Command add_diff_command(CLI::App& app) {
    const auto options = std::make_shared<DiffOptions>();
    CLI::App& parser = *app.add_subcommand("diff", "Show what got slower and faster between two recordings");
    parser.footer(diff_examples);
    parser.add_option("FILE", options->files, "OLD and NEW: recordings, folded stacks or speedscope files")
        ->type_name("");
    parser
        .add_option("--fail-above", options->fail_above,
                    "Exit with 1 if a method grew, beyond noise, by over this much of OLD's total")
        ->type_name("PERCENT")
        ->transform([](std::string text) {
            if (text.ends_with('%')) text.pop_back();
            // As from a variable that is not set. It must not turn the gate off.
            if (text.empty()) throw CLI::ValidationError("give a percentage");
            return text;
        });
    parser.add_option("-o,--output", options->output, "Also write a page with a differential flame graph")
        ->type_name("OUT.html");
    parser.add_option("--top", options->top, "How many rows to show each way; 10 by default, and 0 is all")
        ->type_name("N")
        ->check(CLI::Range(0, INT32_MAX).description(""));
    parser.add_flag("--json", options->json, "Print JSON");
    options->selection.add_metric_and_filters_to(parser);
    return {&parser, [options](const Arguments& after_dashes) { return run_diff(*options, after_dashes); }};
}

}  // namespace clrscope::cli

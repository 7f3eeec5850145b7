// A report: what was asked for, and the figures that its text and its JSON both show.
#include "cli/report.h"

#include <algorithm>

#include "analysis/own_code.h"
#include "cli/report_lines.h"

namespace clrscope::cli {
namespace {

constexpr size_t usual_rows = 20;
constexpr size_t usual_rows_of_a_part = 10;
constexpr size_t steps_of_growth = 8;

Top<analysis::Node> top_nodes(const analysis::CallTree& tree, std::optional<size_t> top) {
    const uint64_t one_percent = (tree.total + 99) / 100;
    const auto is_large = [&](const analysis::Node& node) { return node.total >= one_percent; };
    const size_t count = !top ? std::ranges::count_if(tree.nodes, is_large) : *top == 0 ? tree.nodes.size() : *top;
    auto nodes = analysis::largest_nodes(tree, count);
    const size_t left_out = tree.nodes.size() - nodes.size();
    return {std::move(nodes), left_out};
}

void add_matches(const Selection& selection, Report& report) {
    const ReportRequest& request = report.request;
    const bool callers = request.view == View::callers;
    const auto direction = callers ? analysis::Direction::callers : analysis::Direction::callees;
    std::vector<Report::Match> matches;
    for (auto& [method, neighbours] : analysis::neighbourhoods(report.tree, direction)) {
        matches.push_back({method, top_of(std::move(neighbours), request.top.value_or(usual_rows))});
    }
    if (matches.empty() && report.tree.total != 0) {
        report.misses.push_back(unmatched_target_note(selection, callers ? "--callers" : "--callees", request.glob));
    }
    report.matches = top_of(std::move(matches), request.top.value_or(usual_rows_of_a_part));
}

void add_tiers(const Selection& selection, Report& report) {
    const ReportRequest& request = report.request;
    auto tree = analysis::call_tree(
        selection.profile, selection.metric,
        {.grouping = request.grouping, .tiers_apart = true, .leaf = analysis::leaf_for_lists(selection.metric)});
    for (analysis::TierShare& share : analysis::tier_shares(tree, request.order)) {
        auto methods = top_of(std::exchange(share.methods, {}), request.top.value_or(usual_rows_of_a_part));
        report.tiers.push_back({std::move(share), std::move(methods)});
    }
    report.tier_entries = std::move(tree.entries);
}

void add_sites(const Selection& selection, Report& report) {
    const std::optional<size_t> top = report.request.top;
    std::vector<analysis::Site> sites = analysis::sites_of(selection.profile, selection.metric);
    report.types = top_of(analysis::types_of(sites), top.value_or(usual_rows_of_a_part));
    report.sites = top_of(std::move(sites), top.value_or(usual_rows));
    if (selection.metric == profile::Metric::heap && selection.total != 0)
        report.growth = analysis::heap_growth(selection.profile, selection.period, steps_of_growth);
}

Expected<> check_view_is_served(const profile::Profile& profile, const ReportRequest& request) {
    if (request.view == View::threads) return profile.require_recordings("--threads");
    if (request.view == View::lines && request.grouping != analysis::Grouping::method)
        return fail_usage("--lines cannot be grouped", "Leave out --group-by.");
    if (request.view == View::lines) {
        const auto trace = std::ranges::find_if(profile.sources, &profile::Source::is_trace);
        if (trace == profile.sources.end()) return profile.require_recordings("--lines");
        return fail("--lines needs samples, and " + trace->path + " is a trace",
                    "A trace times whole methods. For their lines, use clrscope record.");
    }
    if (request.view == View::tiers) return profile.require_samples("--tiers");
    if (request.grouping != analysis::Grouping::method) return profile.require_recordings("--group-by");
    return {};
}

}  // namespace

Expected<Report> make_report(const Selection& selection, const ReportRequest& request) {
    if (const auto served = check_view_is_served(selection.profile, request); !served) return fail(served.error());
    Report report{.request = request,
                  .has_calls = selection.profile.has(profile::Metric::calls),
                  .notes = recording_notes(selection.profile),
                  .misses = selection_notes(selection),
                  .findings = selection.findings(),
                  .runtime_work = analysis::runtime_work(selection.profile, selection.period)};
    // Before the main tree, so that two are never in memory at once.
    if (request.view == View::tiers) add_tiers(selection, report);
    if (request.view == View::lines) add_lines(selection, report);
    const bool is_plain = request.grouping == analysis::Grouping::method && request.order == analysis::Order::self;
    report.lists_sites = request.view == View::methods && is_plain && analysis::is_charged_to_sites(selection.metric);
    if (report.lists_sites) add_sites(selection, report);

    const bool has_target = request.view == View::callers || request.view == View::callees;
    analysis::Merging merging{request.grouping};
    const bool ends_at_sites = request.view == View::methods && request.grouping != analysis::Grouping::method;
    merging.leaf = (ends_at_sites ? analysis::leaf_for_lists : analysis::leaf_for_trees)(selection.metric);
    if (has_target) merging.target = request.glob;
    report.tree = analysis::call_tree(selection.profile, selection.metric, merging);
    const size_t rows = request.top.value_or(usual_rows);
    report.methods = top_of(analysis::hot_methods(report.tree, request.order), rows);

    if (has_target) add_matches(selection, report);
    if (request.view == View::tree) report.nodes = top_nodes(report.tree, request.top);
    if (request.view == View::threads) {
        report.threads = top_of(analysis::busy_threads(selection.profile, selection.metric), request.top.value_or(0));
    }
    report.notes.insert(report.notes.end(), report.misses.begin(), report.misses.end());
    return report;
}

}  // namespace clrscope::cli

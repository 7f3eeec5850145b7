// A report: what was asked for, and the figures that its text and its JSON both show.
#include "cli/report.h"

#include <algorithm>

namespace clrscope::cli {
namespace {

constexpr size_t usual_rows = 20;
constexpr size_t usual_rows_of_a_part = 10;

template <class Item>
Top<Item> top_of(std::vector<Item> items, size_t limit) {
    const size_t left_out = limit != 0 && items.size() > limit ? items.size() - limit : 0;
    items.resize(items.size() - left_out);
    return {std::move(items), left_out};
}

Top<analysis::Node> top_nodes(const analysis::CallTree& tree, std::optional<size_t> top) {
    const uint64_t one_percent = (tree.total + 99) / 100;
    const auto is_large = [&](const analysis::Node& node) { return node.total >= one_percent; };
    const size_t count = !top ? std::ranges::count_if(tree.nodes, is_large) : *top == 0 ? tree.nodes.size() : *top;
    auto nodes = analysis::largest_nodes(tree, count);
    const size_t left_out = tree.nodes.size() - nodes.size();
    return {std::move(nodes), left_out};
}

void add_matches(Report& report) {
    const ReportRequest& request = report.request;
    const bool callers = request.view == View::callers;
    const auto direction = callers ? analysis::Direction::callers : analysis::Direction::callees;
    std::vector<Report::Match> matches;
    for (auto& [method, neighbours] : analysis::neighbourhoods(report.tree, direction)) {
        matches.push_back({method, top_of(std::move(neighbours), request.top.value_or(usual_rows))});
    }
    if (matches.empty() && report.tree.total != 0) {
        report.misses.push_back(unmatched_glob_note(callers ? "--callers" : "--callees", request.glob));
    }
    report.matches = top_of(std::move(matches), request.top.value_or(usual_rows_of_a_part));
}

void add_tiers(const Selection& selection, Report& report) {
    const ReportRequest& request = report.request;
    auto tree = analysis::call_tree(selection.profile, selection.metric, {request.grouping, true});
    for (analysis::TierShare& share : analysis::tier_shares(tree, request.order)) {
        auto methods = top_of(std::exchange(share.methods, {}), request.top.value_or(usual_rows_of_a_part));
        report.tiers.push_back({std::move(share), std::move(methods)});
    }
    report.tier_entries = std::move(tree.entries);
}

Expected<> check_view_is_served(const profile::Profile& profile, const ReportRequest& request) {
    if (request.view == View::threads) return profile.require_recordings("--threads");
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
                  .misses = selection_notes(selection)};
    // Before the main tree, so that two are never in memory at once.
    if (request.view == View::tiers) add_tiers(selection, report);

    const bool has_target = request.view == View::callers || request.view == View::callees;
    analysis::Merging merging{request.grouping};
    if (has_target) merging.target = request.glob;
    report.tree = analysis::call_tree(selection.profile, selection.metric, merging);
    const size_t rows = request.top.value_or(usual_rows);
    report.methods = top_of(analysis::hot_methods(report.tree, request.order), rows);

    if (has_target) add_matches(report);
    if (request.view == View::tree) report.nodes = top_nodes(report.tree, request.top);
    if (request.view == View::threads) {
        report.threads = top_of(analysis::busy_threads(selection.profile, selection.metric), request.top.value_or(0));
    }
    report.notes.insert(report.notes.end(), report.misses.begin(), report.misses.end());
    return report;
}

}  // namespace clrscope::cli

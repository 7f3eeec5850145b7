// The source lines of chosen methods, and why some have none.
#include "cli/report_lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/own_code.h"

namespace clrscope::cli {
namespace {

// Says nothing of a method that has no lines when another that matches has them.
std::string why_no_lines(const profile::Profile& profile, const std::set<std::string_view>& methods) {
    const auto is_chosen = [&](const profile::Function& function) {
        return function.kind == profile::FrameKind::managed && !function.type.empty() &&
               methods.contains(function.method_name());
    };
    const auto own = std::ranges::find_if(profile.functions, [&](const auto& function) {
        return is_chosen(function) && !analysis::is_framework(function);
    });
    if (own != profile.functions.end()) {
        return fmt::format(
            "The recording has no source lines for {}. They come from the PDB of {}, which must be embedded, or lie "
            "beside it while it is recorded: build with DebugType portable or embedded, deploy that PDB, and record "
            "again.",
            own->method_name(), own->module);
    }
    if (std::ranges::any_of(profile.functions, is_chosen))
        return "The framework comes without PDBs, so its methods have no source lines. Give --lines a method that "
               "calls it.";
    return "Native code, dynamic methods and types have no source lines. Give --lines a method that calls or allocates "
           "it.";
}

}  // namespace

void add_lines(const Selection& selection, Report& report) {
    const ReportRequest& request = report.request;
    const analysis::CallTree tree = analysis::call_tree(
        selection.profile, selection.metric,
        {.target = request.glob, .leaf = analysis::leaf_for_lists(selection.metric), .lines_apart = true});
    std::vector<Report::Line> lines;
    std::set<std::string_view> methods;
    for (const analysis::HotMethod& hot : analysis::hot_methods(tree, analysis::Order::total)) {
        const analysis::Entry& entry = tree.entries[hot.entry];
        if (!entry.is_target) continue;
        methods.insert(entry.name);
        lines.push_back({entry.name, selection.profile.files[entry.file], entry.line, hot.self, hot.total});
    }
    if (lines.empty() && tree.total != 0)
        report.misses.push_back(unmatched_target_note(selection, "--lines", request.glob));
    if (!lines.empty() && std::ranges::all_of(lines, [](const Report::Line& each) { return each.line == 0; }))
        report.misses.push_back(why_no_lines(selection.profile, methods));
    constexpr size_t usual_lines = 40;
    report.lines = top_of(std::move(lines), request.top.value_or(usual_lines));
}

}  // namespace clrscope::cli

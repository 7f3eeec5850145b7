// What `record` says when it ends.
#include "cli/summary.h"

#include "analysis/own_code.h"
#include "base/path.h"
#include "cli/report_text.h"
#include "cli/unnamed_code.h"

namespace clrscope::cli {
namespace {

// A program that only waits has no CPU time to show.
void choose_metric_with_values(Selection& selection) {
    for (const profile::Metric metric : selection.profile.metrics()) {
        if (selection.unfiltered_total != 0) return;
        const uint64_t total = selection.profile.total(metric);
        if (total == 0 || !analysis::is_charged_to_sites(metric)) continue;
        selection.metric = metric;
        selection.total = selection.unfiltered_total = total;
    }
}

}  // namespace

Expected<> print_summary(const std::string& recording) {
    auto selection = load_selection({{recording}});
    if (!selection) return fail(selection.error());
    choose_metric_with_values(*selection);
    const auto report = make_report(*selection, {.top = 10});
    if (!report) return fail(report.error());

    const Terminal terminal = Terminal::of_messages();
    const std::string file = shell_quoted(as_operand(recording));
    const std::string metric = selection->metric == selection->profile.metrics().front()
                                   ? ""
                                   : " --by " + std::string(name_of(selection->metric));
    std::string next = "clrscope report " + file + metric + " --tree";
    if (notable_unnamed_value(report->tree) != 0) next += " --managed-only";
    if (selection->total == 0) next = "clrscope info " + file;
    // Each finding ends in a command of its own.
    const std::string ending = report->findings.empty() ? "Next: " + terminal.paint(Style::bold, next) + "\n"
                                                        : findings_text(report->findings, terminal);
    write_message(report_text(*selection, *report, terminal, Hints::omitted) + "\n" + ending);
    return selection->profile.intact();
}

}  // namespace clrscope::cli

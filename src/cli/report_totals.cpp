// The lines under a report's title: the metric's total, what else was recorded, and the runtime's own work.
#include "cli/report_totals.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/own_code.h"
#include "cli/layout.h"
#include "cli/metric_words.h"
#include "cli/quantities.h"
#include "cli/runtime_facts.h"

namespace clrscope::cli {
namespace {

using profile::Metric;

// Several processes may have run together or in turn. The stretches of one process's periods came in turn.
bool has_one_rate(const profile::Profile& profile) {
    const auto first = std::ranges::find_if(profile.processes, &profile::Process::is_selected);
    const auto is_another = [&](const profile::Process& each) {
        const bool is_stretch = each.period && first->period && each.identity.pid == first->identity.pid &&
                                each.period->series_unix_ns == first->period->series_unix_ns;
        return each.is_selected && !is_stretch;
    };
    return first != profile.processes.end() && std::none_of(first + 1, profile.processes.end(), is_another) &&
           std::ranges::all_of(profile.sources, &profile::Source::is_recording);
}

std::string total_of_events(const Selection& selection) {
    const profile::Profile& profile = selection.profile;
    std::string amount = amount_text(selection.total, selection.metric);
    if (selection.total == 0 || selection.metric == Metric::heap) return amount;
    if (selection.metric == Metric::wall && profile.has(Metric::blocked)) {
        const uint64_t blocked_ns = profile.total(Metric::blocked);
        return fmt::format("{} ({} running, {} blocked)", amount, time_text(selection.total - blocked_ns),
                           time_text(blocked_ns));
    }
    int64_t length_ns = 0;
    for (const profile::Process& process : profile.processes) {
        if (process.is_selected) length_ns += selection.period.in(profile, process).length_ns();
    }
    if (!has_one_rate(profile) || length_ns < 1'000'000) return amount;
    const double each_ns = static_cast<double>(selection.total) / static_cast<double>(length_ns);
    if (unit_of(selection.metric) == profile::Unit::nanoseconds)
        return fmt::format("{}, {:.2f} threads on average", amount, each_ns);
    return fmt::format("{}, {} a second", amount, analysis::rate_text(each_ns * 1e9, unit_of(selection.metric)));
}

std::string total_of_metric(const Selection& selection) {
    const profile::Profile& profile = selection.profile;
    if (analysis::is_charged_to_sites(selection.metric)) return total_of_events(selection);
    if (profile.has(Metric::calls)) {
        const std::string calls = count_text(profile.total(Metric::calls), "call");
        return profile.has(Metric::time) ? time_text(profile.total(Metric::time)) + " of real time in " + calls : calls;
    }
    // Another profiler's, which may count waiting too.
    if (!profile.has(Metric::samples)) return time_text(selection.total) + " in all";
    std::string samples = count_text(profile.total(Metric::samples), "sample");
    if (selection.metric == Metric::samples || selection.total == 0) return samples;
    if (selection.metric != Metric::cpu)
        return fmt::format("{} of {} time in {}", time_text(selection.total), name_of(selection.metric), samples);
    return fmt::format("{} of CPU time ({} user, {} kernel) in {}", time_text(selection.total),
                       time_text(profile.total(Metric::user)), time_text(profile.total(Metric::kernel)), samples);
}

std::string other_metrics(const Selection& selection) {
    const std::vector<Metric> metrics = main_metrics(selection.profile.metrics());
    if (metrics.size() < 2 || selection.profile.has(Metric::calls)) return {};
    std::string text;
    for (const Metric metric : metrics) {
        if (metric == selection.metric) continue;
        text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name_of(metric),
                            value_text(selection.profile.total(metric), unit_of(metric)));
    }
    return text;
}

}  // namespace

std::string totals_text(const Selection& selection, const Report& report, const Terminal& terminal) {
    std::string total = total_of_metric(selection);
    if (selection.total != selection.unfiltered_total)
        total +=
            fmt::format("; {} of all that was recorded", percent_text(selection.total, selection.unfiltered_total));
    std::string text = paragraph(terminal, total);
    const uint64_t idle_ns = selection.profile.hidden_idle_ns;
    if (idle_ns != 0 && counts_idle_time(selection.metric))
        text += paragraph(terminal, time_text(idle_ns) + " of threads that wait for work is hidden; --idle shows it",
                          "Idle: ", Style::dim);
    if (const std::string others = other_metrics(selection); !others.empty())
        text += paragraph(terminal, others, "With --by: ", Style::dim);
    // They are the whole process's, and would pass for those of the chosen methods or threads.
    if (selection.is_narrowed) return text;
    const auto& [collector, compiler] = report.runtime_work;
    if (collector) text += paragraph(terminal, collections_text(*collector), "GC: ", Style::dim);
    if (compiler) text += paragraph(terminal, compilations_text(*compiler), "JIT: ", Style::dim);
    return text;
}

}  // namespace clrscope::cli

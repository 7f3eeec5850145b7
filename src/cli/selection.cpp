// The input of `report`, `export` and `diff`: files that are loaded, merged and filtered, and a metric.
#include "cli/selection.h"

#include "cli/loading_bar.h"
#include "formats/load.h"
#include "profile/idle_threads.h"

namespace clrscope::cli {
namespace {

std::vector<bool> processes_with_any(const profile::Profile& profile, profile::Metric metric) {
    std::vector<bool> marked(profile.processes.size());
    for (size_t i = 0, left = marked.size(); left != 0 && i < profile.samples().size(); ++i) {
        const profile::Index thread = profile.samples()[i].thread;
        if (thread == profile::no_thread || marked[profile.threads[thread].process] || profile.value(metric, i) == 0)
            continue;
        marked[profile.threads[thread].process] = true;
        --left;
    }
    return marked;
}

}  // namespace

bool counts_idle_time(profile::Metric metric) {
    return metric == profile::Metric::wall || metric == profile::Metric::blocked;
}

Expected<Selection> load_selection(const SelectionRequest& request) {
    const auto files = formats::with_folders_opened(request.files);
    if (!files) return fail(files.error());
    LoadingBar bar(*files);
    auto loaded = formats::load_profile(*files, [&bar](size_t bytes) { bar.advance(bytes); });
    if (!loaded) return fail(loaded.error());
    const auto metric = loaded->metric_named(request.metric);
    if (!metric) return fail(metric.error());

    Selection selection{std::move(*loaded), *metric};
    selection.had_samples = !selection.profile.samples().empty();
    selection.inputs = request.files;
    selection.unfiltered_total = selection.profile.total(*metric);
    // Or a report without filters would be a share of what was recorded.
    if (!request.filter.idle && counts_idle_time(*metric)) selection.unfiltered_total -= idle_time(selection.profile);
    const std::vector<bool> had_any = processes_with_any(selection.profile, *metric);
    auto misses = apply_filter(selection.profile, request.filter);
    if (!misses) return fail(misses.error());
    selection.misses = std::move(*misses);
    for (size_t i = 0; i < had_any.size(); ++i)
        selection.its_processes_had_any |= had_any[i] && selection.profile.processes[i].is_selected;
    const profile::Filter& filter = request.filter;
    selection.period = {filter.from_ns.value_or(0), filter.to_ns.value_or(INT64_MAX)};
    selection.is_narrowed = !filter.focus.empty() || !filter.ignore.empty() || !filter.threads.empty();
    selection.total = selection.profile.total(*metric);
    return selection;
}

std::vector<analysis::Finding> Selection::findings() const {
    return is_narrowed ? std::vector<analysis::Finding>() : analysis::findings(profile, period);
}

}  // namespace clrscope::cli

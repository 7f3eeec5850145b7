// The input of `report`, `export` and `diff`: files that are loaded, merged and filtered, and a metric.
#include "cli/selection.h"

#include "cli/loading_bar.h"
#include "formats/load.h"

namespace clrscope::cli {

Expected<Selection> load_selection(const SelectionRequest& request) {
    LoadingBar bar(request.files);
    auto loaded = formats::load_profile(request.files, [&bar](size_t bytes) { bar.advance(bytes); });
    if (!loaded) return fail(loaded.error());
    const auto metric = loaded->metric_named(request.metric);
    if (!metric) return fail(metric.error());

    Selection selection{std::move(*loaded), *metric};
    selection.unfiltered_total = selection.profile.total(*metric);
    selection.had_samples = !selection.profile.samples().empty();
    auto misses = apply_filter(selection.profile, request.filter);
    if (!misses) return fail(misses.error());
    selection.misses = std::move(*misses);
    selection.to_ns = request.filter.to_ns;
    selection.total = selection.profile.total(*metric);
    return selection;
}

}  // namespace clrscope::cli

// What a sample can measure.
#include "profile/metric.h"

#include <algorithm>
#include <array>

namespace clrscope::profile {
namespace {

constexpr std::array<std::string_view, metric_count> metric_names{
    "cpu", "user", "kernel", "samples", "time", "calls", "wall", "blocked", "lock", "alloc", "heap", "exception"};

}  // namespace

std::string_view name_of(Metric metric) { return metric_names[static_cast<size_t>(metric)]; }
std::string_view name_of(Unit unit) { return unit == Unit::count ? "count" : unit == Unit::bytes ? "bytes" : "ns"; }
Unit unit_of(Metric metric) {
    if (metric == Metric::alloc || metric == Metric::heap) return Unit::bytes;
    return metric == Metric::samples || metric == Metric::calls || metric == Metric::exception ? Unit::count
                                                                                               : Unit::nanoseconds;
}

std::vector<Metric> metrics_of(recording::Events events) {
    using recording::Events;
    std::vector<Metric> metrics;
    if (has_any(events, Events::cpu)) metrics = {Metric::cpu, Metric::user, Metric::kernel, Metric::samples};
    if (has_any(events, Events::wall)) metrics.insert(metrics.end(), {Metric::wall, Metric::blocked});
    if (has_any(events, Events::lock)) metrics.push_back(Metric::lock);
    if (has_any(events, Events::alloc)) metrics.push_back(Metric::alloc);
    if (has_any(events, Events::heap)) metrics.push_back(Metric::heap);
    if (has_any(events, Events::exception)) metrics.push_back(Metric::exception);
    return metrics;
}

bool is_metric_name(std::string_view name) { return std::ranges::find(metric_names, name) != metric_names.end(); }

}  // namespace clrscope::profile

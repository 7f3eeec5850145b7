// What a sample can measure.
#include "profile/metric.h"

#include <algorithm>
#include <array>

namespace clrscope::profile {
namespace {

// Metric's values come first, in its order.
constexpr std::array<std::string_view, 11> metric_names{"cpu",  "user", "kernel", "samples", "time",     "calls",
                                                        "wall", "lock", "alloc",  "heap",    "exception"};

}  // namespace

std::string_view name_of(Metric metric) { return metric_names[static_cast<size_t>(metric)]; }
std::string_view name_of(Unit unit) { return unit == Unit::count ? "count" : "ns"; }
Unit unit_of(Metric metric) {
    return metric == Metric::samples || metric == Metric::calls ? Unit::count : Unit::nanoseconds;
}
bool is_metric_name(std::string_view name) { return std::ranges::find(metric_names, name) != metric_names.end(); }

}  // namespace clrscope::profile

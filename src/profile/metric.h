// What a sample can measure.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "recording/events.h"

namespace clrscope::profile {

// The order is that of preference: a profile's default is the first that it has.
enum class Metric { cpu, user, kernel, samples, time, calls, wall, blocked, lock, alloc, heap, exception };
constexpr size_t metric_count = 12;

enum class Unit { count, nanoseconds, bytes };

std::string_view name_of(Metric metric);
std::string_view name_of(Unit unit);
Unit unit_of(Metric metric);

std::vector<Metric> metrics_of(recording::Events events);
bool is_metric_name(std::string_view name);

}  // namespace clrscope::profile

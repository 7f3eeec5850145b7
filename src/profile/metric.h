// What a sample can measure.
#pragma once

#include <cstddef>
#include <string_view>

namespace clrscope::profile {

// The order is that of preference: a profile's default is the first that it has.
enum class Metric { cpu, user, kernel, samples, time, calls };
constexpr size_t metric_count = 6;

enum class Unit { count, nanoseconds };

std::string_view name_of(Metric metric);
std::string_view name_of(Unit unit);
Unit unit_of(Metric metric);

// Whether `name` is a metric of some kind of profile, be it one that this version cannot record.
bool is_metric_name(std::string_view name);

}  // namespace clrscope::profile

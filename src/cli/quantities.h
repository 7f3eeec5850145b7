// Numbers as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "profile/metric.h"

namespace clrscope::cli {

std::string count_text(uint64_t count);  // "12,345"
// "1 sample", "2 samples", "3 processes"
std::string count_text(uint64_t count, std::string_view noun);
std::string time_text(uint64_t nanoseconds);  // "1.25 s", "480 ms"
std::string value_text(uint64_t value, profile::Unit unit);
std::string percent_text(uint64_t part, uint64_t whole);  // "37.5%"

}  // namespace clrscope::cli

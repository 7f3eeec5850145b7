// Numbers as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "profile/metric.h"

namespace clrscope::analysis {

std::string count_text(uint64_t count);  // "12,345"
// "1 sample", "2 samples", "3 processes"
std::string count_text(uint64_t count, std::string_view noun);
std::string time_text(uint64_t nanoseconds);  // "1.25 s", "480 ms"
std::string bytes_text(uint64_t bytes);       // "512 B", "1.50 MB", in units of 1,024
std::string value_text(uint64_t value, profile::Unit unit);
// For each second, or any other ratio: a small count keeps a decimal.
std::string rate_text(double rate, profile::Unit unit);
std::string percent_text(uint64_t part, uint64_t whole);       // "37.5%"
std::string place_text(std::string_view file, uint32_t line);  // "Cart.cs:42", without the folder

}  // namespace clrscope::analysis

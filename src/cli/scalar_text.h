// Spells the values that have no parts, from their bits in the program's memory.
#pragma once

#include <string>

#include "channel/watched_calls.h"

namespace clrscope::cli {

// Without quotes or escapes. Dates and times are as in ISO 8601, and numbers as short as reads back the same.
std::string scalar_text(const channel::ValueNode& value);

// "2026-01-31T12:30:00.123456Z"
std::string unix_time_text(uint64_t unix_ns);

}  // namespace clrscope::cli

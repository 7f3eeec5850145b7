// Lengths of time as users write them, and the clocks that recordings use.
#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

#include "base/failure.h"

namespace clrscope {

// Accepts `30`, `1.5s`, `250ms`, `5m`, `2h` and `[[dd:]hh:]mm:ss`.
Expected<std::chrono::nanoseconds> parse_duration(std::string_view text);

// Both are safe in a signal handler.
uint64_t monotonic_ns();
uint64_t unix_time_ns();

}  // namespace clrscope

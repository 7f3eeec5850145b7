// A finished period of a continuous recording, in memory.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clrscope::periods {

// What a condition can ask about.
struct Totals {
    uint64_t cpu_ns = 0;  // by the kernel's count
    uint64_t pause_ns = 0;
    uint64_t lock_ns = 0;
    uint64_t exceptions = 0;
    uint64_t allocated_bytes = 0;
    uint64_t live_bytes = 0;  // at the end
};

// One process's share of a period.
struct Part {
    std::vector<uint8_t> records;  // they refer to nothing outside
    std::string program;
    uint32_t pid = 0;
    uint64_t start_unix_ns = 0;
    uint64_t duration_ns = 0;
    Totals totals;
};

// Never empty. The process that began first comes first.
using Period = std::vector<Part>;

}  // namespace clrscope::periods

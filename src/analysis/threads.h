// What each thread used.
#pragma once

#include <cstdint>
#include <vector>

#include "profile/profile.h"

namespace clrscope::analysis {

struct BusyThread {
    profile::Index thread = 0;
    uint64_t total = 0;  // in the metric asked for
    uint64_t calls = 0;
    profile::Tally tally;  // of its CPU samples
    uint64_t blocked_ns = 0;
};

// Those with samples of the metric, largest total first.
std::vector<BusyThread> busy_threads(const profile::Profile& profile, profile::Metric metric);

}  // namespace clrscope::analysis

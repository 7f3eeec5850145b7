// How the live heap grew, in equal steps of time.
#pragma once

#include <optional>
#include <vector>

#include "analysis/period.h"

namespace clrscope::analysis {

struct HeapStep {
    int64_t until_ns = 0;
    uint64_t kept = 0;  // allocated by then, and still alive at the end: what passes the filters
    uint64_t live = 0;  // all that the selected processes had then, with garbage that was not yet collected
};

std::vector<HeapStep> heap_growth(const profile::Profile& profile, Period period, size_t step_count);

// When the last collection began, on the process's clock. What was allocated later may be garbage.
std::optional<int64_t> last_collection_ns(const profile::Process& process);

}  // namespace clrscope::analysis

// Sums of the collector's pauses and of the JIT's work.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/period.h"

namespace clrscope::analysis {

struct Pauses {
    uint64_t collections = 0;  // a background collection counts once, though it pauses twice
    uint64_t total_ns = 0;
    uint64_t longest_ns = 0;
};

struct CollectionKind {
    uint32_t generation = 0;
    bool is_background = false;
    std::string reason;
    Pauses pauses;
};

struct CollectorWork {
    uint64_t recorded_ns = 0;  // of all the processes that tell of collections
    Pauses pauses;
    std::vector<CollectionKind> kinds;  // the one that paused longest in all comes first
};

struct CompilerWork {
    uint64_t methods = 0;
    uint64_t total_ns = 0;
};

// Each is absent if the runtime does not tell of that work.
struct RuntimeWork {
    std::optional<CollectorWork> collector;
    std::optional<CompilerWork> compiler;

    // Counts what began in `period`, which is on the process's own clock.
    void add(const profile::Process& process, Period period);
};

// Of the selected processes.
RuntimeWork runtime_work(const profile::Profile& profile, Period period = {});

}  // namespace clrscope::analysis

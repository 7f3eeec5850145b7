// Tells whether this process's threads have changed, far more cheaply than listing them.
#pragma once

#include <cstdint>

#include "base/process.h"

namespace clrscope::agent {

struct ThreadCensus {
    uint64_t count = 0;
    Pid newest = 0;

    bool operator==(const ThreadCensus&) const = default;
};

ThreadCensus take_thread_census();

}  // namespace clrscope::agent

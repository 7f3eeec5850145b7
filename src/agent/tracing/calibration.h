// Measures the probes' clock and their cost on this machine.
#pragma once

#include "agent/tracing/forest.h"

namespace clrscope::agent {

// It takes about 2 ms, and no forest may be live.
ForestPlan calibrated_plan(uint32_t most_paths, bool is_timed);

}  // namespace clrscope::agent

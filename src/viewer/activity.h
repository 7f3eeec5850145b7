// GC pauses, JIT time and the live heap, for each bin of the timeline.
#pragma once

#include "viewer/bins.h"

namespace clrscope::viewer {

// Adds up the selected processes.
Activity activity_of(const profile::Profile& profile, const Bins& bins);

}  // namespace clrscope::viewer

// The tracks of a Chromium trace that are no thread's: GC pauses, the JIT's work and the live heap.
#pragma once

#include "analysis/period.h"
#include "formats/trace_events.h"

namespace clrscope::formats {

void write_runtime_tracks(const profile::Process& process, uint64_t profile_start_unix_ns, analysis::Period period,
                          TraceEvents& events);

}  // namespace clrscope::formats

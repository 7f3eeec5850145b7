// Records exact call trees: has the runtime put probes in, and writes what they count.
#pragma once

#include "agent/output.h"
#include "agent/recorder.h"
#include "agent/runtime_adapter.h"

namespace clrscope::agent {

std::unique_ptr<Recorder> make_trace_recorder(RuntimeAdapter& runtime, Output& output,
                                              const channel::TraceSettings& settings, bool attached,
                                              std::function<bool()> should_end);

}  // namespace clrscope::agent

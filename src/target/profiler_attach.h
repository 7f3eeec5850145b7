// Attaches anybody's profiler to a running process.
#pragma once

#include "target/discovery.h"
#include "target/profiler_file.h"

namespace clrscope::target {

// Succeeds once the profiler is initialised.
Expected<> attach_profiler_to(Pid pid, const ProfilerFile& profiler, const std::string& client_data,
                              const Invocation& invocation);

}  // namespace clrscope::target

// What the system shows of another process's runtime, and how to reach that runtime.
#pragma once

#include "target/diagnostics.h"
#include "target/discovery.h"

namespace clrscope::target {

// Nothing if it is no .NET process. Of several runtimes in one process, the first in RuntimeKind counts.
std::optional<RuntimeKind> runtime_of(Pid pid);
std::string user_of(Pid pid);
// Empty if it is not known.
std::string framework_version_of(Pid pid);

// Each request takes a connection of its own. There is none if the process has no such socket.
Descriptor connect_to_diagnostics(Pid pid);
// As attach_profiler, for .NET Framework.
Expected<HResult> attach_to_framework(Pid pid, const AttachRequest& profiler);

// Why this user cannot attach to a running process, whatever its runtime, if that is so.
std::optional<Failure> explain_out_of_reach(Pid pid, const Invocation& invocation);
// Why a runtime that has loaded the agent shows no socket of it.
Failure explain_hidden_agent(Pid pid, const Invocation& invocation);

// What to put before a path of that process to reach its file: nothing, unless it has mounts of its own.
std::string root_of(Pid pid);

}  // namespace clrscope::target

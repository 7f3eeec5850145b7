// What the system shows of another process's runtime, and whether this user can reach it.
#pragma once

#include "target/diagnostics.h"
#include "target/discovery.h"

namespace clrscope::target {

// Nothing if it is no .NET process. Of several runtimes in one process, the first in RuntimeKind counts.
std::optional<RuntimeKind> runtime_of(Pid pid);
std::string user_of(Pid pid);
// Empty if it is not known.
std::string framework_version_of(Pid pid);

// As attach_profiler, for .NET Framework.
Expected<HResult> attach_to_framework(Pid pid, const AttachRequest& profiler);

// Why this user cannot attach to a running process, whatever its runtime, if that is so.
std::optional<Failure> explain_out_of_reach(Pid pid, const Invocation& invocation);
// Why a runtime that has loaded the agent shows no socket of it.
Failure explain_hidden_agent(Pid pid, const Invocation& invocation);
// Its thread is there, whether or not this user can reach it.
bool holds_agent(Pid pid);

// While the result lives, other tools wait their turn to load anything into the process. None waits for long.
Descriptor take_turn_at(Pid pid);
// The id here of the process that `pid` knows as `own_id`. 0 if there is none.
Pid outer_id_of(Pid pid, Pid own_id);

}  // namespace clrscope::target

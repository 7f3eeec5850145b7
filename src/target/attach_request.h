// Asks the runtime of a running process to load a profiler.
#pragma once

#include "target/diagnostics.h"
#include "target/discovery.h"

namespace clrscope::target {

constexpr std::chrono::seconds longest_wait_for_answer{10};

// The runtime's answer whenever dlopen fails.
constexpr auto module_not_found = static_cast<HResult>(0x8007007E);

// It is so young that its runtime may not have started yet.
bool is_starting(Pid pid);

// Comes before requests, and before the process's files are looked at: it may not have reached its container yet.
Expected<> wait_for_runtime(Pid pid, const Invocation& invocation);

// Gives the runtime's answer, which may be a refusal. Lets a runtime start that waits for a tool and has none.
Expected<HResult> request_attach(Pid pid, const AttachRequest& request, const Invocation& invocation);

Failure explain_no_answer(Pid pid, const Invocation& invocation);
Failure explain_taken_slot(Pid pid, const Invocation& invocation);

}  // namespace clrscope::target

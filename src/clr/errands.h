// Calls into the runtime that need a thread of their own, which must be gone before the library is unloaded.
#pragma once

#include <functional>
#include <future>
#include <stop_token>

#include "clrscope/runtime.h"

namespace clrscope::clr {

// Runs `work` on a new thread. What it throws is logged as having left `name`, and becomes its failure. If it is
// waiting for something, it gives up when its token says so.
std::shared_future<Status> start_errand(const Runtime& runtime, const char* name,
                                        std::function<Status(const std::stop_token&)> work);

// The same, and waits for its status. Where the wait might never end, it gives HResult::ok_false and the work goes on.
Status run_errand(const Runtime& runtime, const char* name, std::function<Status()> work);

// For when the runtime releases the profiler. Later is too late: while it unloads the library, the runtime holds a lock
// that every thread it has met needs in order to exit.
void finish_errands_of(const Runtime& runtime) noexcept;

// Whether static objects are being destroyed, so that no errand may start.
bool is_library_unloading();

}  // namespace clrscope::clr

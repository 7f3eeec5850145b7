// Calls into the runtime that need a thread of their own, which must be gone before the library is unloaded.
#pragma once

#include <functional>
#include <future>

#include "clrscope/runtime.h"

namespace clrscope::clr {

// Runs `work` on a new thread. What it throws is logged as having left `name`, and becomes its failure.
std::shared_future<Status> start_errand(const char* name, std::function<Status()> work);

// The same, and waits for its status. Where the wait might never end, it gives HResult::ok_false and the work goes on.
Status run_errand(const Runtime& runtime, const char* name, std::function<Status()> work);

// Whether an errand that is waiting for something should give up.
bool is_library_unloading();

}  // namespace clrscope::clr

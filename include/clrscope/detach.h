// Takes the profiler out of the program, which runs on.
#pragma once

#include <functional>
#include <string>

#include "clrscope/runtime.h"

namespace clrscope {

struct DetachRefusal {
    HResult code{};
    std::string reason;  // the cause and its cure
};

// Returns at once, so it works from any thread or callback, initialisation included. On a thread of its own it stops
// the profiler's EventPipeSessions and asks the runtime, which calls profiler_detach_succeeded, destroys the profiler
// and unloads its library. Join your own threads by then.
//
// If the profiler must stay, `on_refusal` is called on that thread; without one the reason is logged.
void detach(const Runtime& runtime, std::function<void(const DetachRefusal&)> on_refusal = {});

}  // namespace clrscope

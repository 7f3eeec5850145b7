// Which functions are hooked, so that every tier of one gets the same answer and the same value.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "clrscope/function_ref.h"
#include "clrscope/hooks.h"

namespace clrscope::clr {

// Compiled code holds its address, so it is never freed.
struct HookedFunction {
    detail::HookingProfilerBase* profiler;
    FunctionId id;
    std::shared_ptr<void> value;
};

class HookedFunctions {
public:
    // Null for a function that is not hooked. `choose` runs under no lock, for a function that is new.
    const HookedFunction* find(detail::HookingProfilerBase& profiler, FunctionId function,
                               FunctionRef<std::shared_ptr<void>()> choose);

    // The runtime gives the ids of its functions to others.
    void forget(ModuleId unloading);

private:
    struct Answer {
        const HookedFunction* hooked;
        ModuleId module;  // none for an instantiation, which may go with the module of any type argument
    };

    std::mutex mutex_;
    std::unordered_map<FunctionId, Answer> answers_;
    std::deque<HookedFunction> hooked_;
};

}  // namespace clrscope::clr

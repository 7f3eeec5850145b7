// The hooked calls that a thread has entered and not yet ended.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include "clr/hooked_functions.h"

namespace clrscope::clr {

struct OpenCall {
    const HookedFunction* function;
    Address stack_pointer;  // the function's own, at the end of its prolog
};

// It has no destructor, because managed code can still run on a thread whose thread-local objects have been destroyed.
class OpenCalls {
public:
    static OpenCalls& of_this_thread() {
        static constinit thread_local OpenCalls calls;
        return calls;
    }

    bool empty() const { return size_ == 0; }
    const OpenCall& innermost() const { return calls_[size_ - 1]; }
    bool has(FunctionId function) const {
        return std::any_of(calls_, calls_ + size_, [&](const OpenCall& call) { return call.function->id == function; });
    }

    void push(OpenCall call) {
        if (size_ == capacity_) grow();
        calls_[size_++] = call;
    }
    const HookedFunction& pop() { return *calls_[--size_].function; }

private:
    struct FreeAtThreadExit {
        ~FreeAtThreadExit() { delete[] std::exchange(of_this_thread(), {}).calls_; }
    };

    void grow() {
        static thread_local const FreeAtThreadExit free_at_exit;
        const std::size_t capacity = std::max<std::size_t>(64, capacity_ * 2);
        auto* larger = new OpenCall[capacity];
        std::copy_n(calls_, size_, larger);
        delete[] std::exchange(calls_, larger);
        capacity_ = capacity;
    }

    OpenCall* calls_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

}  // namespace clrscope::clr

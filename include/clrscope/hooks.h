// Enter, leave and tail-call hooks as ordinary virtual functions, with one ending for every call that entered.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "clrscope/profiler.h"

namespace clrscope {

enum class HookDetail {
    values,      // a hook can read the arguments, the result and the frame, and can call the runtime
    calls_only,  // cheaper: a hook learns only which function it is, and the runtime refuses most calls from it
};

// What a hook is told. It and all that it returns are valid until the hook returns. Under HookDetail::calls_only,
// what returns a Result fails with HResult::inconsistent_with_flags.
class HookedCall {
public:
    HookedCall(const Runtime& runtime, FunctionId function, EltInfo info)
        : runtime_(runtime), function_(function), info_(info) {}
    HookedCall(const HookedCall&) = delete;
    HookedCall& operator=(const HookedCall&) = delete;

    FunctionId function() const { return function_; }

protected:
    const Runtime& runtime_;
    FunctionId function_;
    EltInfo info_;
};

struct EnteringCall : HookedCall {
    using HookedCall::HookedCall;
    // The bytes of each, `this` first. An object is its ObjectId, and a `ref` is an address.
    Result<std::vector<Blob>> arguments() const;
    // With it, get_function_info2 and name_of give the type arguments of code that instantiations share.
    Result<FrameInfo> frame() const;
};

struct LeavingCall : HookedCall {
    using HookedCall::HookedCall;
    // Empty for void.
    Result<Blob> result() const;
    // By now the runtime no longer knows the type arguments of shared code.
    Result<FrameInfo> frame() const;
};

struct TailCall : HookedCall {
    using HookedCall::HookedCall;
    Result<FrameInfo> frame() const;
};

namespace detail {

struct HookDispatch;

// The part of HookingProfiler that does not depend on its Value.
class HookingProfilerBase : public Profiler {
public:
    explicit HookingProfilerBase(ProfilerOptions options = {});
    ~HookingProfilerBase() override;

    // An override of one of these must call it too.
    Result<bool> jit_inlining(FunctionId caller, FunctionId callee) override;
    Status module_unload_started(ModuleId module) override;
    Status exception_unwind_finally_enter(FunctionId function) override;
    Status exception_catcher_enter(FunctionId function, ObjectId exception) override;

protected:
    // Call it in initialize(), after setting the event mask, to which it adds. A failure is logged with its cure.
    Status install_hooks(HookDetail detail = HookDetail::values);

private:
    friend struct HookDispatch;

    // Null for a function that is not to be hooked.
    virtual std::shared_ptr<void> value_if_hooked(FunctionId function) = 0;
    virtual void dispatch_enter(const EnteringCall& call, void* value) = 0;
    virtual void dispatch_leave(const LeavingCall& call, void* value) = 0;
    virtual void dispatch_tail_call(const TailCall& call, void* value) = 0;
    virtual void dispatch_unwind(FunctionId function, void* value) = 0;

    std::unique_ptr<HookDispatch> dispatch_;
};

}  // namespace detail

// A profiler with hooks. Each hooked function has one `Value`, which all threads share and which never moves or dies.
// After every enter() comes exactly one of leave(), tail_call() and unwind(), on the same thread, innermost call first.
// A collection waits for a hook, so it must not block. What it throws is logged.
template <class Value = std::monostate>
class HookingProfiler : public detail::HookingProfilerBase {
public:
    using HookingProfilerBase::HookingProfilerBase;

    // Asked before the function is first compiled or inlined. It may fill in the value.
    virtual bool should_hook(FunctionId, Value&) { return true; }

    virtual void enter(const EnteringCall&, Value&) {}
    virtual void leave(const LeavingCall&, Value&) {}
    // The function is about to jump to another, whose result will be its own.
    virtual void tail_call(const TailCall&, Value&) {}
    // An exception has ended the call.
    virtual void unwind(FunctionId, Value&) {}

private:
    std::shared_ptr<void> value_if_hooked(FunctionId function) final {
        const auto value = std::make_shared<Value>();
        return should_hook(function, *value) ? value : nullptr;
    }
    void dispatch_enter(const EnteringCall& call, void* value) final { enter(call, *static_cast<Value*>(value)); }
    void dispatch_leave(const LeavingCall& call, void* value) final { leave(call, *static_cast<Value*>(value)); }
    void dispatch_tail_call(const TailCall& call, void* value) final { tail_call(call, *static_cast<Value*>(value)); }
    void dispatch_unwind(FunctionId function, void* value) final { unwind(function, *static_cast<Value*>(value)); }
};

}  // namespace clrscope

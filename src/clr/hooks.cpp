// Leads from the runtime's hooks to an author's, and ends the calls that an exception has unwound.
#include "clrscope/hooks.h"

#include "clr/barrier.h"
#include "clr/hook_stubs.h"
#include "clr/hooked_functions.h"
#include "clr/last_error.h"
#include "clr/open_calls.h"
#include "clr/own_library.h"
#include "clrscope/log.h"

namespace clrscope::detail {

struct HookDispatch {
    clr::HookedFunctions functions;
    bool is_installed = false;

    static const clr::HookedFunction* find(HookingProfilerBase& profiler, FunctionId function) {
        return profiler.dispatch_->functions.find(profiler, function, [&]() -> std::shared_ptr<void> {
            try {
                return profiler.value_if_hooked(function);
            } catch (...) {
                clr::report_exception("should_hook");
                return nullptr;
            }
        });
    }

    static com::ClientId CLRSCOPE_CALL map(FunctionId function, void* profiler, Bool* is_hooked) noexcept {
        const clr::HookedFunction* hooked = nullptr;
        try {
            hooked = find(*static_cast<HookingProfilerBase*>(profiler), function);
        } catch (...) {
            clr::report_exception("remembering a hooked function");
        }
        *is_hooked = Bool{hooked != nullptr};
        return reinterpret_cast<com::ClientId>(hooked);
    }

    // A hook can come between a native call and the program's reading of its error.
    template <class Hook>
    static void run(const char* name, Hook hook) noexcept {
        const auto error_of_program = clr::last_error();
        try {
            hook();
        } catch (...) {
            clr::report_exception(name);
        }
        clr::set_last_error(error_of_program);
    }

    static void enter(com::ClientId id, EltInfo info, Address stack_pointer) noexcept {
        run("the enter hook", [&] {
            const auto& hooked = *reinterpret_cast<const clr::HookedFunction*>(id);
            clr::OpenCalls::of_this_thread().push({&hooked, stack_pointer});
            hooked.profiler->dispatch_enter({hooked.profiler->runtime(), hooked.id, info}, hooked.value.get());
        });
    }

    static void CLRSCOPE_CALL enter_with_info(com::ClientId id, EltInfo info) noexcept {
        enter(id, info, clr::stack_pointer_of(info));
    }

    static void CLRSCOPE_CALL leave(com::ClientId id, EltInfo info) noexcept {
        run("the leave hook", [&] {
            if (const clr::HookedFunction* hooked = close(id))
                hooked->profiler->dispatch_leave({hooked->profiler->runtime(), hooked->id, info}, hooked->value.get());
        });
    }

    static void CLRSCOPE_CALL tail_call(com::ClientId id, EltInfo info) noexcept {
        run("the tail-call hook", [&] {
            if (const clr::HookedFunction* hooked = close(id))
                hooked->profiler->dispatch_tail_call({hooked->profiler->runtime(), hooked->id, info},
                                                     hooked->value.get());
        });
    }

    // Null for a call that never entered. Calls inside it are still open if the runtime itself caught their exception.
    static const clr::HookedFunction* close(com::ClientId id) noexcept {
        const FunctionId function = reinterpret_cast<const clr::HookedFunction*>(id)->id;
        clr::OpenCalls& calls = clr::OpenCalls::of_this_thread();
        if (calls.empty() || (calls.innermost().function->id != function && !calls.has(function))) return nullptr;
        while (calls.innermost().function->id != function) unwind(calls.pop());
        return &calls.pop();
    }

    // The callbacks for unwinding a function cannot be paired with calls: they come for each running handler as well,
    // which looks the same as recursion. So when a handler starts, the calls below its frame are the ones that ended.
    static Status unwind_to_handler(const Runtime& runtime) {
        clr::OpenCalls& calls = clr::OpenCalls::of_this_thread();
        if (calls.empty()) return ok;
        return runtime.get_notified_exception_clause_info().transform([&](const auto& clause) {
            while (clause && !calls.empty() && calls.innermost().stack_pointer < clause->frame_pointer)
                unwind(calls.pop());
        });
    }

    static void unwind(const clr::HookedFunction& hooked) noexcept {
        run("the unwind hook", [&] { hooked.profiler->dispatch_unwind(hooked.id, hooked.value.get()); });
    }
};

namespace {

EventMask mask_for_hooks(HookDetail detail) {
    using enum EventMask;
    constexpr EventMask always =
        monitor_enter_leave | monitor_exceptions | monitor_jit_compilation | monitor_module_loads;
    if (detail == HookDetail::calls_only) return always;
    return always | enable_function_args | enable_function_retval | enable_frame_info;
}

std::string_view why_hooks_failed(HResult code) {
    switch (code) {
        case HResult::unsupported_for_attaching_profiler:
            return "they cannot be set after attach. Start the program with the profiler, or rewrite IL with ReJIT.";
        case HResult::invalid_argument:
            return "only the main profiler may set them. Return false from load_as_notification_only.";
        case HResult::inconsistent_with_flags:
            return "HookDetail::calls_only rules out the event mask's flags for arguments, results and frames.";
        default: return "they can be set only once, in initialize() at start-up.";
    }
}

}  // namespace

HookingProfilerBase::HookingProfilerBase(ProfilerOptions options)
    : Profiler(options), dispatch_(std::make_unique<HookDispatch>()) {}

HookingProfilerBase::~HookingProfilerBase() = default;

Status HookingProfilerBase::install_hooks(HookDetail detail) {
    const auto set_mask_and_hooks = [&](EventMasks masks) {
        const Status status = runtime().set_event_mask2(masks.low | mask_for_hooks(detail), masks.high).and_then([&] {
            if (detail == HookDetail::calls_only)
                return runtime().set_enter_leave_function_hooks3(clrscope_enter_stub, clrscope_leave_stub,
                                                                 clrscope_tail_call_stub);
            return runtime().set_enter_leave_function_hooks3_with_info(HookDispatch::enter_with_info,
                                                                       HookDispatch::leave, HookDispatch::tail_call);
        });
        if (!status) static_cast<void>(runtime().set_event_mask2(masks.low, masks.high));
        return status;
    };
    // The mapper comes first: its refusals say the most, and hooks without it would get ids that they cannot use.
    const Status status = dispatch_->is_installed ? HResult::call_only_from_init
                                                  : runtime()
                                                        .set_function_id_mapper2(HookDispatch::map, this)
                                                        .and_then([&] { return runtime().get_event_mask2(); })
                                                        .and_then(set_mask_and_hooks);
    if (!status) {
        write_log("no hooks were installed (" + to_string(status.error()) +
                  "): " + std::string(why_hooks_failed(status.error())));
        return status;
    }
    dispatch_->is_installed = true;
    // Compiled code calls hooks without asking whether the profiler is still there.
    keep_alive();
    clr::keep_own_library_loaded();
    return ok;
}

// A function that is inlined calls no hooks.
Result<bool> HookingProfilerBase::jit_inlining(FunctionId, FunctionId callee) {
    return !dispatch_->is_installed || !HookDispatch::find(*this, callee);
}

Status HookingProfilerBase::module_unload_started(ModuleId module) {
    dispatch_->functions.forget(module);
    return ok;
}

Status HookingProfilerBase::exception_unwind_finally_enter(FunctionId) {
    return HookDispatch::unwind_to_handler(runtime());
}

Status HookingProfilerBase::exception_catcher_enter(FunctionId, ObjectId) {
    return HookDispatch::unwind_to_handler(runtime());
}

}  // namespace clrscope::detail

void clrscope_enter(clrscope::com::ClientId function, clrscope::Address stack_pointer) noexcept {
    clrscope::detail::HookDispatch::enter(function, {}, stack_pointer);
}

void clrscope_leave(clrscope::com::ClientId function) noexcept { clrscope::detail::HookDispatch::leave(function, {}); }

void clrscope_tail_call(clrscope::com::ClientId function) noexcept {
    clrscope::detail::HookDispatch::tail_call(function, {});
}

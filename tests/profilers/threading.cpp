// Follows threads, suspensions and the crossings between managed and native code.
#include <unistd.h>

#include <atomic>

#include "test_profiler.h"

namespace clrscope::tests {
namespace {

class ThreadLog : public TestProfiler {
    Status initialize(const Runtime& runtime) override {
        return runtime.set_event_mask(EventMask::monitor_threads | EventMask::monitor_suspends |
                                      EventMask::monitor_code_transitions);
    }

    Status thread_created(ThreadId id) override { return thread_event(id, "created"); }
    Status thread_assigned_to_os_thread(ThreadId id, OsThreadId os_thread) override {
        return thread_event(id, os_thread);
    }
    Status thread_name_changed(ThreadId id, std::string_view name) override { return thread_event(id, name); }
    Status thread_destroyed(ThreadId id) override {
        if (id == worker_) is_worker_destroyed_ = true;
        return thread_event(id, "destroyed");
    }

    Status runtime_suspend_started(SuspendReason reason) override { return pause_event({"suspending", reason}); }
    Status runtime_suspend_finished() override { return pause_event("suspended"); }
    Status runtime_resume_started() override { return pause_event("resuming"); }
    Status runtime_resume_finished() override { return pause_event("resumed"); }
    Status runtime_thread_suspended(ThreadId id) override { return thread_event(id, "suspended"); }
    Status runtime_thread_resumed(ThreadId id) override { return thread_event(id, "resumed"); }

    Status managed_to_unmanaged_transition(FunctionId function, TransitionReason reason) override {
        return crossing("to native", function, reason);
    }
    Status unmanaged_to_managed_transition(FunctionId function, TransitionReason reason) override {
        return crossing("to managed", function, reason);
    }

    void checkpoint(std::string_view name, Values values) override {
        if (name == "worker") worker_ = runtime().get_current_thread_id().value();
        if (name == "worker" || name == "main") describe(name, runtime().get_current_thread_id().value());
        if (name == "is worker destroyed") answer(values, is_worker_destroyed_);
        if (name == "phase") note("pause", values[0]);
        if (name == "suspend") on_native_thread([&] { hold_still(*reinterpret_cast<std::atomic<long>*>(values[0])); });
        if (name == "watch") watched_call = {FunctionId{values[0]}, FunctionId{values[1]}};
    }

    void describe(std::string_view name, ThreadId id) const {
        const Runtime& clr = runtime();
        note("outside a callback", clr.get_thread_info(id));
        on_native_thread([&] {
            const auto living = clr.enum_threads().value();
            note(name, {{"id", id},
                        {"os_thread", clr.get_thread_info(id)},
                        {"has_handle", clr.get_handle_from_thread(id).value() != nullptr},
                        {"domain", clr.get_app_domain_info(clr.get_thread_app_domain(id).value())->name},
                        {"context_is_domain",
                         Address(*clr.get_thread_context(id)) == Address(*clr.get_thread_app_domain(id))},
                        {"living", std::vector(living.begin(), living.end())},
                        {"native", {clr.initialize_current_thread(), clr.get_current_thread_id()}}});
        });
    }

    void hold_still(const std::atomic<long>& counter) const {
        const Status early = runtime().resume_runtime();
        runtime().suspend_runtime().check();
        const long before = counter;
        usleep(20'000);
        const long after = counter;
        const Status again = runtime().suspend_runtime();
        runtime().resume_runtime().check();
        note("held", {{"counts", {before, after}}, {"early", early}, {"again", again}});
    }

    static Status thread_event(ThreadId id, const Json& what) {
        note("thread", {id, what});
        return ok;
    }
    static Status pause_event(const Json& what) {
        note("pause", what);
        return ok;
    }
    Status crossing(const char* way, FunctionId function, TransitionReason reason) const {
        if (function != FunctionId{} && (function == watched_call.first || function == watched_call.second))
            note("crossing", {way, function, reason == TransitionReason::call ? "call" : "return"});
        return ok;
    }

    std::atomic<ThreadId> worker_{};
    std::atomic<bool> is_worker_destroyed_ = false;
    static inline thread_local std::pair<FunctionId, FunctionId> watched_call;
};

TEST_PROFILER(ThreadLog, "threading");

}  // namespace
}  // namespace clrscope::tests

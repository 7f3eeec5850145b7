// The agent's entry point in CoreCLR and .NET Framework: forwards the runtime's callbacks to the parts that need them.
#include <algorithm>
#include <array>
#include <atomic>
#include <functional>

#include "agent/coreclr/framework_adapter.h"
#include "agent/coreclr/guest_adapter.h"
#include "agent/coreclr/runtime_kind.h"
#include "agent/own_threads.h"
#include "agent/resident.h"
#include "channel/rendezvous.h"
#include "clr/own_library.h"
#include "clrscope/clrscope.h"

namespace clrscope::agent {
namespace {

// A process can hold both runtimes. Its probes, its sampler and its place for tools serve the first that wants them.
constinit std::atomic<bool> serves_a_runtime = false;

class AgentProfiler : public RewritingProfiler {
public:
    AgentProfiler() : RewritingProfiler({.highest_info_version = info_version_for_tests()}) {
        set_log(nullptr);  // the program's standard error is its own
    }

    Status initialize(const Runtime&) override {
        return settle_in(HResult::profiler_cancel_activation,
                         [this] { return parts_->resident.start_with_program(StartUp::in_environment()); });
    }

    Status initialize_for_attach(const Runtime&, Blob /*client_data*/) override {
        return settle_in(HResult::fail, [this] { return parts_->resident.listen_for_tools(); });
    }

    Status shutdown() override {
        parts_->resident.shut_down();
        return ok;
    }

    Status thread_assigned_to_os_thread(ThreadId thread, OsThreadId os_thread) override {
        parts_->adapter.thread_names().assign(thread, os_thread);
        const auto run = parts_->resident.run();
        if (run && static_cast<Pid>(os_thread) == current_thread_id()) run->thread_started();
        return ok;
    }

    Status thread_name_changed(ThreadId thread, std::string_view name) override {
        parts_->adapter.thread_names().rename(thread, runtime().get_thread_info(thread).value_or({}), name);
        return ok;
    }

    // .NET Framework frees a domain's code in such a suspension, before it tells of the modules.
    Status runtime_suspend_started(SuspendReason reason) override {
        parts_->adapter.program_events().use([&](ProgramEvents& events) { events.on_suspending(reason); });
        if (reason != SuspendReason::for_app_domain_shutdown) return ok;
        if (const auto run = parts_->resident.run()) run->unload_gate().wait_for_samples_before(monotonic_ns());
        parts_->adapter.events().add_unloaded_app_domain();
        return ok;
    }

    Status runtime_suspend_finished() override {
        parts_->adapter.instrumenter().awaits().runtime_suspended();
        if (const auto run = parts_->resident.run()) run->unload_gate().note_collection();
        parts_->adapter.events().wait_for_lookup();
        return ok;
    }

    Status runtime_resume_started() override {
        parts_->adapter.instrumenter().awaits().runtime_resuming();
        return tell_recording(&ProgramEvents::on_resuming);
    }

    Status runtime_suspend_aborted() override { return tell_recording(&ProgramEvents::on_resuming); }

    Status garbage_collection_started(std::span<const Bool> is_collected, GcReason reason) override {
        return tell_recording([&](ProgramEvents& events) { events.on_collection_started(is_collected, reason); });
    }

    Status garbage_collection_finished() override { return tell_recording(&ProgramEvents::on_collection_finished); }

    Status jit_compilation_started(FunctionId function, bool is_safe_to_block) override {
        return begin_compilation().and_then(
            [&] { return RewritingProfiler::jit_compilation_started(function, is_safe_to_block); });
    }

    Status jit_compilation_finished(FunctionId, Status, bool /*is_safe_to_block*/) override {
        return end_compilation();
    }

    Status rejit_compilation_finished(FunctionId, ReJitId, Status, bool /*is_safe_to_block*/) override {
        parts_->adapter.instrumenter().inlining().compilation_finished();
        return ok;
    }

    Status dynamic_method_jit_compilation_started(FunctionId, bool /*is_safe_to_block*/, Blob /*il_header*/) override {
        return begin_compilation();
    }

    Status dynamic_method_jit_compilation_finished(FunctionId, Status, bool /*is_safe_to_block*/) override {
        return end_compilation();
    }

    Status module_load_finished(ModuleId module, Status status) override {
        if (status) parts_->adapter.instrumenter().module_loaded(module);
        return ok;
    }

    Status class_load_finished(ClassId type, Status status) override {
        if (status) parts_->adapter.type_source().class_loaded(type);
        return ok;
    }

    Result<bool> jit_inlining(FunctionId caller, FunctionId callee) override {
        if (!parts_->adapter.instrumenter().inlining().allows_inlining()) return false;
        return RewritingProfiler::jit_inlining(caller, callee);
    }

    Status module_unload_started(ModuleId module) override {
        parts_->adapter.instrumenter().module_unloading(module);
        parts_->adapter.type_source().module_unloading(module);
        const Status status =
            RewritingProfiler::module_unload_started(module).and_then([&] { return before_unloading(module); });
        // Last, when the samples with the module's classes have been written.
        parts_->adapter.instrumenter().awaits().module_unloading();
        return status;
    }

    Status dynamic_method_unloaded(FunctionId function) override { return before_unloading(function); }

    Status event_pipe_event_delivered(const DeliveredEvent& event) override {
        return tell_recording([&](ProgramEvents& events) { events.on_event(event); });
    }

    il::Outcome<> edit(MethodEditor& method) override { return parts_->adapter.instrumenter().edit(method); }

    void not_rewritten(ModuleMethod method, const il::Problem& problem) override {
        parts_->adapter.instrumenter().not_rewritten(method, problem);
    }

private:
    virtual CoreClrAdapter& new_adapter() {
        return is_framework(runtime()) ? *new FrameworkAdapter(*this) : *new CoreClrAdapter(*this);
    }

    struct Parts {
        CoreClrAdapter& adapter;
        Resident resident{adapter};
    };

    Status settle_in(HResult otherwise, FunctionRef<bool()> start) {
        if (!is_known_runtime(runtime()) || serves_a_runtime.exchange(true)) return HResult::profiler_cancel_activation;
        // Nothing here is ever freed: the agent's threads outlive the runtime.
        keep_alive();
        clr::keep_own_library_loaded();
        parts_ = new Parts{new_adapter()};
        if (start()) return ok;
        serves_a_runtime = false;
        return otherwise;
    }

    Status tell_recording(auto tell) {
        parts_->adapter.program_events().use([&](ProgramEvents& events) { std::invoke(tell, events); });
        return ok;
    }

    Status begin_compilation() {
        return tell_recording([](ProgramEvents& events) { events.buffer().begin_compilation(); });
    }

    Status end_compilation() {
        parts_->adapter.instrumenter().inlining().compilation_finished();
        return tell_recording([](ProgramEvents& events) { events.buffer().end_compilation(); });
    }

    Status before_unloading(auto id) {
        if (const auto run = parts_->resident.run()) run->unload_gate().wait_until_code_may_go();
        parts_->adapter.events().add_unloaded(id);
        return ok;
    }

    Parts* parts_ = nullptr;
};

class GuestProfiler final : public AgentProfiler {
public:
    Result<bool> load_as_notification_only() override { return true; }

private:
    CoreClrAdapter& new_adapter() override { return *new GuestAdapter(*this); }
};

// The runtime miscounts when the main profiler detaches or declines a process, and would stop calling a lone guest.
class SpareProfiler final : public Profiler {
public:
    SpareProfiler() { set_log(nullptr); }

    Result<bool> load_as_notification_only() override { return true; }
    Status initialize(const Runtime&) override { return ok; }
    Status initialize_for_attach(const Runtime&, Blob /*client_data*/) override { return ok; }
};

}  // namespace
}  // namespace clrscope::agent

// As CLRSCOPE_PROFILER, for three classes.
extern "C" CLRSCOPE_EXPORT clrscope::HResult CLRSCOPE_CALL DllGetClassObject(const clrscope::Guid* wanted,
                                                                             const clrscope::Guid* iid,
                                                                             clrscope::com::Object** factory) {
    using namespace clrscope;
    static constexpr detail::ClassIdMark mark{.id = Guid(CLRSCOPE_AGENT_CLASS_ID)};
    [[maybe_unused]] const void* volatile keeps_mark_in_file = &mark;
    static constexpr std::array classes{detail::profiler_class<agent::AgentProfiler>(mark.id),
                                        detail::profiler_class<agent::GuestProfiler>(Guid(CLRSCOPE_GUEST_CLASS_ID)),
                                        detail::profiler_class<agent::SpareProfiler>(Guid(CLRSCOPE_SPARE_CLASS_ID))};
    const auto* const found = std::ranges::find(classes, *wanted, &detail::ProfilerClass::id);
    return detail::get_class_object(found == classes.end() ? classes[0] : *found, wanted, iid, factory);
}

// The agent's entry point in CoreCLR and .NET Framework: forwards the runtime's callbacks to the parts that need them.
#include <atomic>

#include "agent/coreclr/framework_adapter.h"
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

class AgentProfiler final : public RewritingProfiler {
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
        if (reason != SuspendReason::for_app_domain_shutdown) return ok;
        if (const auto run = parts_->resident.run()) run->unload_gate().wait_for_samples_before(monotonic_ns());
        parts_->adapter.events().add_unloaded_app_domain();
        return ok;
    }

    Status runtime_suspend_finished() override {
        if (const auto run = parts_->resident.run()) run->unload_gate().note_collection();
        parts_->adapter.events().wait_for_lookup();
        return ok;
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
        if (!parts_->adapter.instrumenter().allows_inlining()) return false;
        return RewritingProfiler::jit_inlining(caller, callee);
    }

    Status module_unload_started(ModuleId module) override {
        parts_->adapter.instrumenter().module_unloading(module);
        parts_->adapter.type_source().module_unloading(module);
        return RewritingProfiler::module_unload_started(module).and_then([&] { return before_unloading(module); });
    }

    Status dynamic_method_unloaded(FunctionId function) override { return before_unloading(function); }

    il::Outcome<> edit(MethodEditor& method) override { return parts_->adapter.instrumenter().edit(method); }

    void not_rewritten(ModuleMethod method, const il::Problem& problem) override {
        parts_->adapter.instrumenter().not_rewritten(method, problem);
    }

private:
    struct Parts {
        CoreClrAdapter& adapter;
        Resident resident{adapter};
    };

    Status settle_in(HResult otherwise, FunctionRef<bool()> start) {
        if (!is_known_runtime(runtime()) || serves_a_runtime.exchange(true)) return HResult::profiler_cancel_activation;
        // Nothing here is ever freed: the agent's threads outlive the runtime.
        keep_alive();
        clr::keep_own_library_loaded();
        parts_ = new Parts{is_framework(runtime()) ? *new FrameworkAdapter(*this) : *new CoreClrAdapter(*this)};
        if (start()) return ok;
        serves_a_runtime = false;
        return otherwise;
    }

    Status before_unloading(auto id) {
        if (const auto run = parts_->resident.run()) run->unload_gate().wait_until_code_may_go();
        parts_->adapter.events().add_unloaded(id);
        return ok;
    }

    Parts* parts_ = nullptr;
};

}  // namespace
}  // namespace clrscope::agent

CLRSCOPE_PROFILER(clrscope::agent::AgentProfiler, CLRSCOPE_AGENT_CLASS_ID);

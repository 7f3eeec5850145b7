// The agent's entry point in CoreCLR: forwards the runtime's callbacks to the parts that need them.
#include "agent/coreclr/adapter.h"
#include "agent/own_threads.h"
#include "agent/resident.h"
#include "channel/rendezvous.h"
#include "clrscope/clrscope.h"

namespace clrscope::agent {
namespace {

class AgentProfiler final : public RewritingProfiler {
public:
    AgentProfiler() : RewritingProfiler({.lowest_info_version = info_versions::net8}) {
        set_log(nullptr);  // the program's standard error is its own
    }

    Status initialize(const Runtime&) override {
        settle_in();
        return parts_->resident.start_with_program(StartUp::in_environment()) ? HResult::ok
                                                                              : HResult::profiler_cancel_activation;
    }

    Status initialize_for_attach(const Runtime&, Blob /*client_data*/) override {
        settle_in();
        return parts_->resident.listen_for_tools() ? HResult::ok : HResult::fail;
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

    Status runtime_suspend_finished() override {
        if (const auto run = parts_->resident.run()) run->unload_gate().note_collection();
        parts_->adapter.events().wait_for_lookup();
        return ok;
    }

    Status module_load_finished(ModuleId module, Status status) override {
        if (status) parts_->adapter.instrumenter().module_loaded(module);
        return ok;
    }

    Result<bool> jit_inlining(FunctionId caller, FunctionId callee) override {
        if (!parts_->adapter.instrumenter().allows_inlining()) return false;
        return RewritingProfiler::jit_inlining(caller, callee);
    }

    Status module_unload_started(ModuleId module) override {
        parts_->adapter.instrumenter().module_unloading(module);
        parts_->adapter.type_source().module_unloading();
        return RewritingProfiler::module_unload_started(module).and_then([&] { return before_unloading(module); });
    }

    Status dynamic_method_unloaded(FunctionId function) override { return before_unloading(function); }

    il::Outcome<> edit(MethodEditor& method) override { return parts_->adapter.instrumenter().edit(method); }

    void not_rewritten(ModuleMethod method, const il::Problem& problem) override {
        parts_->adapter.instrumenter().not_rewritten(method, problem);
    }

private:
    struct Parts {
        CoreClrAdapter adapter;
        Resident resident{adapter};
    };

    // Neither is ever freed: the agent's threads outlive the runtime.
    void settle_in() {
        keep_alive();
        parts_ = new Parts{CoreClrAdapter(*this)};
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

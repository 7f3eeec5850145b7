// The agent's entry point in CoreCLR: forwards the runtime's callbacks to the parts that need them.
#include "agent/coreclr/adapter.h"
#include "agent/own_threads.h"
#include "agent/resident.h"
#include "channel/rendezvous.h"
#include "clrscope/clrscope.h"

namespace clrscope::agent {
namespace {

class AgentProfiler final : public Profiler {
public:
    AgentProfiler() : Profiler({.lowest_info_version = info_versions::net8}) {
        set_log(nullptr);  // the program's standard error is its own
    }

    Status initialize(const Runtime& runtime) override {
        settle_in(runtime);
        return parts_->resident.start_with_program() ? HResult::ok : HResult::profiler_cancel_activation;
    }

    Status initialize_for_attach(const Runtime& runtime, Blob /*client_data*/) override {
        settle_in(runtime);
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

    Status module_unload_started(ModuleId module) override { return before_unloading(module); }
    Status dynamic_method_unloaded(FunctionId function) override { return before_unloading(function); }

private:
    struct Parts {
        CoreClrAdapter adapter;
        Resident resident{adapter};
    };

    // Never freed: the agent's threads outlive this object.
    void settle_in(const Runtime& runtime) { parts_ = new Parts{CoreClrAdapter(runtime)}; }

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

// CoreCLR, as the agent's engines see a runtime.
#pragma once

#include "agent/coreclr/instrumenter.h"
#include "agent/coreclr/program_events.h"
#include "agent/coreclr/runtime_events.h"
#include "agent/coreclr/type_thread.h"
#include "agent/runtime_adapter.h"
#include "agent/thread_names.h"
#include "clrscope/runtime.h"

namespace clrscope::agent {

class CoreClrAdapter : public RuntimeAdapter {
public:
    explicit CoreClrAdapter(RewritingProfiler& profiler)
        : runtime_(profiler.runtime()),
          information_(runtime_.get_runtime_information().value_or({})),
          instrumenter_(profiler),
          types_(runtime_) {}

    void describe(recording::ProcessRecord& process) const override;
    std::string notice() const override;
    Expected<std::unique_ptr<CodeSource>> open_managed_code(Definitions& definitions, const OwnMemory& memory) override;
    Expected<std::unique_ptr<StackEditor>> open_async_stacks(Definitions& definitions,
                                                             const OwnMemory& memory) override;
    Expected<std::unique_ptr<EventSource>> open_events(EventBuffer& buffer, recording::Events wanted) override;
    Expected<> start_rewriting(std::shared_ptr<Selection> selection, const std::function<bool()>& should_end) override;
    void stop_rewriting(bool restores_code) override;
    TypeThread& type_source() override { return types_; }
    std::string full_thread_name(Pid thread, std::string_view system_name) override;

    Instrumenter& instrumenter() { return instrumenter_; }
    RuntimeEvents& events() { return events_; }
    Outlet<ProgramEvents>& program_events() { return program_events_; }
    ThreadNames& thread_names() { return thread_names_; }

protected:
    const Runtime& runtime() const { return runtime_; }

private:
    Runtime runtime_;
    RuntimeInformation information_;
    Instrumenter instrumenter_;
    TypeThread types_;
    RuntimeEvents events_;
    Outlet<ProgramEvents> program_events_;
    ThreadNames thread_names_;
};

}  // namespace clrscope::agent

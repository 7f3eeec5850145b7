// Mono, as the agent's engines see a runtime.
#pragma once

#include <future>
#include <unordered_map>

#include "agent/mono/generated_code.h"
#include "agent/mono/mono_events.h"
#include "agent/mono/mono_types.h"
#include "agent/mono/probed_methods.h"
#include "agent/runtime_adapter.h"
#include "agent/thread_names.h"
#include "clrscope/mono/profiler.h"

namespace clrscope::agent {

class MonoAdapter final : public RuntimeAdapter {
public:
    explicit MonoAdapter(mono::Profiler& profiler) : profiler_(profiler) {}

    void describe(recording::ProcessRecord& process) const override;
    std::string notice() const override;
    Expected<> prepare_for(const channel::Settings& settings, bool attached) override;
    Expected<std::unique_ptr<CodeSource>> open_managed_code(Definitions& definitions, const OwnMemory& memory) override;
    Expected<std::unique_ptr<EventSource>> open_events(EventBuffer& buffer, recording::Events wanted) override;
    Expected<> start_rewriting(std::shared_ptr<Selection> selection, const std::function<bool()>& should_end) override;
    void stop_rewriting(bool restores_code) override;
    TypeSource& type_source() override { return types_; }
    std::string full_thread_name(Pid thread, std::string_view system_name) override;

    void runtime_initialized() { runtime_ready_.set_value(); }
    void thread_started(mono::ThreadId thread);
    void thread_named(mono::ThreadId thread, std::string_view name);
    void thread_stopped(mono::ThreadId thread);

    // Has Mono make the callbacks that the agent wants now.
    void listen();

    Outlet<MonoEvents>& program_events() { return program_events_; }
    LoadedImages& images() { return images_; }
    GeneratedCode& generated_code() { return generated_; }
    ProbedMethods& probed_methods() { return probed_; }

private:
    Expected<> check_prepared_for(const channel::Settings& settings) const;

    mono::Profiler& profiler_;
    // What must be known of the whole of the program's life.
    mono::Events events_ = mono::Events::runtime | mono::Events::domains | mono::Events::images |
                           mono::Events::vtables | mono::Events::code | mono::Events::jit | mono::Events::threads |
                           mono::Events::collections;
    std::mutex listening_mutex_;
    mono::Events events_of_recording_ = mono::Events::none;
    bool sees_allocations_ = false;
    Outlet<MonoEvents> program_events_;
    const std::string version_ = mono::runtime_version();
    std::promise<void> runtime_ready_;
    const std::shared_future<void> is_runtime_ready_ = runtime_ready_.get_future();
    LoadedImages images_;
    GeneratedCode generated_;
    ProbedMethods probed_{images_};
    MonoTypes types_{images_};
    ThreadNames thread_names_;
    std::mutex threads_mutex_;
    std::unordered_map<mono::ThreadId, Pid> threads_;
};

}  // namespace clrscope::agent

// Plays a runtime and its program: threads that come and go, and do all that a recording can see.
#pragma once

#include <atomic>
#include <thread>
#include <vector>

#include "agent/events/event_buffer.h"
#include "agent/outlet.h"
#include "agent/resident.h"
#include "agent/tracing/forest.h"
#include "agent/values/type_source.h"
#include "agent/values/watched_methods.h"

namespace clrscope::agent {

// What a watched call is given. Its fields always have the same value.
struct MockPair {
    TypeHandle handle;
    int64_t left;
    int64_t right;
};

class MockRuntime final : public RuntimeAdapter, public TypeSource {
public:
    // Like an agent's, it lasts for good, and tools can connect.
    static MockRuntime& only();

    Resident& resident() { return resident_; }
    void start_program();
    void stop_program();
    // Made and not released.
    int64_t handles() const { return handles_; }

    void describe(recording::ProcessRecord& process) const override { process.runtime = "mock"; }
    std::string notice() const override { return {}; }
    Expected<std::unique_ptr<CodeSource>> open_managed_code(Definitions& definitions, const OwnMemory& memory) override;
    Expected<std::unique_ptr<EventSource>> open_events(EventBuffer& buffer, recording::Events wanted) override;
    Expected<> start_rewriting(std::shared_ptr<Selection> selection, const std::function<bool()>& should_end) override;
    void stop_rewriting(bool restores_code) override;
    TypeSource& type_source() override { return *this; }
    std::string full_thread_name(Pid /*thread*/, std::string_view name) override { return std::string(name); }

    ObjectLayout object_layout() const override;
    void learn(std::span<const TypeHandle> handles, uint64_t epoch) override;

private:
    class Events;

    MockRuntime();
    void work(int steps);
    void call(uint64_t choices, int depth);
    void watched_call(int64_t number) const;
    void raise_events();
    void collect_and_unload();

    Resident resident_{*this};
    Outlet<Events> events_;
    Outlet<Selection> choosing_;
    std::shared_ptr<Selection> selection_;
    std::vector<MethodId> methods_;
    WatchedMethod watched_;
    std::atomic<int64_t> handles_ = 0;
    std::vector<std::jthread> threads_;
};

}  // namespace clrscope::agent

// What Mono tells of allocations, exceptions, monitors, collections and compilations.
#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "agent/events/event_buffer.h"
#include "agent/outlet.h"
#include "clrscope/mono/profiler.h"
#include "clrscope/mono/threads.h"

namespace clrscope::agent {

class MonoEvents final : public EventSource {
public:
    // `listen` switches on these callbacks, beside those that the agent always has.
    MonoEvents(Outlet<MonoEvents>& outlet, EventBuffer& buffer, recording::Events wanted, bool sees_allocations,
               std::function<void(mono::Events)> listen);
    MonoEvents(const MonoEvents&) = delete;
    ~MonoEvents() override { stop(); }

    recording::Events events() const override;
    std::vector<std::string> notices() const override;
    std::string reason_for_collection(uint32_t /*code*/) const override { return {}; }
    bool collect_everything() override { return false; }
    void stop() override;
    bool is_alive(WeakHandle handle) const override;
    void release(WeakHandle handle) override;

    // On the program's threads. The first counts an object's bytes, and says how many it stands for if it is a sample.
    static uint64_t weigh_allocation(size_t size);
    void on_sampled_allocation(mono::Object object, uint64_t bytes);
    void on_collection(mono::GcStage stage, uint32_t generation);
    EventBuffer& buffer() { return buffer_; }

private:
    void join_mono() const;

    Outlet<MonoEvents>& outlet_;
    EventBuffer& buffer_;
    const recording::Events wanted_;
    const bool sees_allocations_;
    std::function<void(mono::Events)> listen_;
    mutable std::optional<mono::ToolThread> known_to_mono_;

    // Only the thread that holds the collector's lock uses these.
    uint64_t paused_at_ns_ = 0;
    std::optional<Collection> paused_for_;
    std::array<uint64_t, 2> began_at_ns_{};  // by generation
    std::array<uint32_t, 2> numbers_{};
    uint32_t collections_ = 0;
};

}  // namespace clrscope::agent

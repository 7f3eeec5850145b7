// What CoreCLR tells of allocations, exceptions, locks, collections and compilations.
#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <optional>
#include <utility>

#include "agent/events/event_buffer.h"
#include "agent/outlet.h"
#include "clrscope/event_reading.h"

namespace clrscope::agent {

class ProgramEvents final : public EventSource {
public:
    ProgramEvents(const Runtime& runtime, unsigned major_version, Outlet<ProgramEvents>& outlet, EventBuffer& buffer,
                  recording::Events wanted);
    ProgramEvents(const ProgramEvents&) = delete;
    ~ProgramEvents() override;

    Status start();

    recording::Events events() const override;
    std::vector<std::string> notices() const override { return {}; }
    std::string reason_for_collection(uint32_t code) const override;
    bool collect_everything() override;
    void stop() override;
    bool is_alive(WeakHandle handle) const override;
    void release(WeakHandle handle) override;

    // On the program's threads.
    void on_event(const DeliveredEvent& event);
    // These two come only without a session.
    void on_collection_started(std::span<const Bool> is_collected, GcReason reason);
    void on_collection_finished();
    void on_suspending(SuspendReason reason);
    void on_resuming();
    EventBuffer& buffer() { return buffer_; }

private:
    struct BegunCollection {
        Collection collection;
        uint64_t at_ns = 0;
    };

    bool wants(recording::Events any) const { return has_any(wanted_, any); }
    bool needs_session() const { return wanted_ != recording::Events::none; }
    Status start_session();
    bool is_of_the_runtime(EventPipeProviderId provider);
    void on_allocation_tick(PayloadReader payload);
    uint64_t bytes_for_tick(uint32_t heap, uint64_t size, uint64_t bytes_since_last);
    void on_allocation_sample(PayloadReader payload);
    void note_allocation(uint32_t heap, ObjectId object, SampledObject sample);
    void on_collection_start(PayloadReader payload);
    void on_collection_end(PayloadReader payload);
    void begin_collection(const Collection& collection);
    void note_open_collection_as_background();
    void note_last_oldest_as_background();
    void destroy_released_handles();

    Runtime runtime_;
    Outlet<ProgramEvents>& outlet_;
    EventBuffer& buffer_;
    const recording::Events wanted_;
    const bool samples_at_random_;
    EventPipeSessionId session_{};
    std::atomic<EventPipeProviderId> provider_{};
    std::array<std::atomic<int64_t>, 3> unshared_bytes_{};  // of the heaps for small, large and pinned objects

    // Only the collector's threads, which take turns, and the destruction of handles meet here.
    std::mutex collector_mutex_;
    uint64_t paused_at_ns_ = 0;  // 0 while the program runs
    std::optional<Collection> paused_for_;
    bool is_preparing_ = false;
    std::pair<uint64_t, uint64_t> unclaimed_pause_ns_;
    std::optional<Collection> last_oldest_;
    uint32_t collections_ = 0;
    BegunCollection blocking_;
    BegunCollection background_;
    std::vector<WeakHandle> released_;
};

}  // namespace clrscope::agent

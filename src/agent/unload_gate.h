// Keeps code alive until the samples that were taken in it have been unwound.
#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>

#include "agent/doorbell.h"
#include "base/duration.h"

namespace clrscope::agent {

// Only a collection can find code dead, so every sample in such code is older than the last collection. Most unloads
// therefore find those samples drained already, and wait for nothing.
class UnloadGate {
public:
    explicit UnloadGate(Doorbell& drain_now) : drain_now_(drain_now) {}

    // It holds nothing up except between these two.
    void close() { note_drained_to(0); }
    void open() { note_drained_to(~uint64_t{0}); }

    // On the program's threads.
    void note_collection() { collected_at_ns_ = monotonic_ns(); }

    void wait_until_code_may_go() { wait_for_samples_before(collected_at_ns_); }

    void wait_for_samples_before(uint64_t needed_ns) {
        std::unique_lock lock(mutex_);
        unloading_until_ns_ = monotonic_ns() + longest_unload_ns;
        const auto is_safe = [&] { return std::max(drained_to_ns_, abandoned_to_ns_) >= needed_ns; };
        if (!is_safe()) drain_now_.ring();
        // The program may be stopped until this returns. If the agent is stuck, on a disk say, the samples go instead.
        if (!drained_.wait_for(lock, std::chrono::milliseconds(100), is_safe)) abandoned_to_ns_ = needed_ns;
        let_go_to_ns_ = std::max(let_go_to_ns_, needed_ns);
    }

    // On the unwinding thread. Returns false, without calling `unwind`, if the sample's code may have gone.
    template <class Function>
    bool if_still_loaded(uint64_t sampled_at_ns, Function unwind) {
        const std::lock_guard lock(mutex_);
        if (sampled_at_ns <= abandoned_to_ns_) return false;
        unwind();
        return true;
    }

    // Inside `if_still_loaded`: whether code that no sample is in may be going away.
    bool is_unloading() const { return monotonic_ns() < unloading_until_ns_; }

    // Inside `if_still_loaded`, for a copy of another thread's stack: that thread ran on while the copy was on its way.
    bool has_let_code_go_since(uint64_t copied_at_ns) const { return copied_at_ns <= let_go_to_ns_; }

    void note_drained_to(uint64_t time_ns) {
        const std::lock_guard lock(mutex_);
        drained_to_ns_ = time_ns;
        drained_.notify_all();
    }

private:
    // No callback tells when the code has gone. It takes milliseconds, after a wait here of up to 100.
    static constexpr uint64_t longest_unload_ns = 500'000'000;

    Doorbell& drain_now_;
    std::atomic<uint64_t> collected_at_ns_ = 0;
    std::mutex mutex_;
    std::condition_variable drained_;
    uint64_t drained_to_ns_ = ~uint64_t{0};
    uint64_t abandoned_to_ns_ = 0;
    uint64_t let_go_to_ns_ = 0;
    uint64_t unloading_until_ns_ = 0;
};

}  // namespace clrscope::agent

// The set of threads that are being sampled, each with its slot and its clocks.
#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "agent/sampling/linux/signal_handler.h"
#include "agent/sampling/linux/thread_clocks.h"

namespace clrscope::agent {

// Not thread-safe. Perf clocks are opened and closed by one thread only, as it may have descriptors of its own.
class SampledThreads {
public:
    enum class Born : uint8_t { before_recording, during_recording };

    struct Added {
        Pid os_id;
        uint32_t number;
    };

    SampledThreads(Pace pace, SampleBuffer& buffer, Losses& losses, bool spares_restless_threads);
    ~SampledThreads();

    // Starts the thread's timer unless it has one, and returns its slot. Without one, errno says why.
    std::optional<size_t> add(Pid os_id, Born born, int signal);
    // Stops its clocks, and counts none of its time as lost, unless the runtime has claimed it.
    void leave_out(Pid os_id);
    void note_claimed(size_t slot) { state_->threads[slot].is_claimed = true; }
    bool contains(Pid os_id) const { return threads_.contains(os_id); }
    size_t size() const { return threads_.size(); }

    // The threads added since the last call, which have no perf clock yet.
    std::vector<Added> take_added() { return std::exchange(added_, {}); }
    void give_perf_clock(Added thread, PerfClock clock);
    // Stops the perf clocks of restless threads, and starts those of threads that have calmed down. True if it stops
    // any.
    bool spare_restless_threads();

    // `alive` is sorted, and may lack threads that have just started.
    void remove_ended(const std::vector<Pid>& alive);
    // Stops all clocks, until each thread is added again.
    void stop_clocks();

private:
    struct Thread {
        size_t slot = 0;
        TickTimer timer;
        PerfClock perf;
    };

    std::optional<size_t> take_slot();
    void open_account(SampledThread& thread, Pid os_id, Born born);
    void release(size_t slot);

    std::unique_ptr<SamplingState> state_;
    std::unordered_map<Pid, Thread> threads_;
    std::vector<Added> added_;
    std::vector<size_t> free_slots_;
    size_t slots_used_ = 0;
    size_t most_slots_;
    size_t most_descriptors_;
    uint32_t last_number_ = 0;
};

}  // namespace clrscope::agent

// Follows the threads of the process, and samples those that have used CPU time.
#pragma once

#include <atomic>
#include <map>
#include <vector>

#include "agent/losses.h"
#include "agent/sampling/windows/suspension.h"
#include "agent/sampling/windows/system_calls.h"
#include "agent/sampling/windows/thread_clock.h"

namespace clrscope::agent {

constexpr size_t most_watched_threads = 8192;

// For one thread at a time, which must be the agent's.
class ThreadWatch {
public:
    ThreadWatch(ThreadClock& clock, uint64_t period_ns, SampleBuffer& buffer, Losses& losses)
        : clock_(clock), period_ns_(period_ns), buffer_(buffer), losses_(losses), suspender_(buffer) {}

    // Takes the threads that exist, without what they have used so far. Returns false if they cannot be listed.
    bool begin();
    // Once a period.
    void look();
    // Accounts for what is still owed.
    void end();

    // For any thread.
    bool has_left_out_threads() const { return has_left_out_threads_; }

private:
    struct Watched {
        SystemThread thread;
        uint32_t number = 0;
        uint32_t slot = 0;
        ThreadClock::Reading last;
        ThreadLedger ledger;
        uint64_t advanced_at_look = 0;
        uint64_t next_look = 0;
        uint64_t ask_if_ended_at_look = 0;
        ThreadName name{};
        uint64_t named_at_ns = 0;
        bool has_sample = false;
        bool is_own = false;
    };

    void add_new_threads();
    void add_missed_threads();
    void add(const SystemThread& found);
    // Returns whether the thread has ended.
    bool look_at(Watched& watched);
    void sample(Watched& watched);
    void close(Watched& watched);
    void commit(RawSample& sample, const Watched& watched, CpuTimes weight, uint64_t time_ns);
    // The most that one sample of a busy thread stands for.
    uint64_t grain_ns() const;

    ThreadClock& clock_;
    const uint64_t period_ns_;
    SampleBuffer& buffer_;
    Losses& losses_;
    const Suspender suspender_;
    const SystemCalls system_calls_;
    std::map<DWORD, Watched> by_id_;
    std::vector<uint32_t> free_slots_;
    std::optional<SystemThread> newest_;
    uint32_t threads_numbered_ = 0;
    uint64_t looks_ = 0;
    uint64_t listed_at_ns_ = 0;
    std::atomic<bool> has_left_out_threads_ = false;
};

}  // namespace clrscope::agent

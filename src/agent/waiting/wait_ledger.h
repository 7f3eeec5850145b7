// Splits the real time between two looks at a thread into blocked, waking and running.
#pragma once

#include "agent/waiting/thread_probe.h"

namespace clrscope::agent {

// A part is negative where it takes back what an earlier one had too much.
struct RealTime {
    int64_t blocked_ns = 0;
    int64_t waking_ns = 0;   // its wait is over, and it has no processor yet to return on
    int64_t running_ns = 0;  // on a processor, or pushed off one

    bool operator==(const RealTime&) const = default;
};

// With the scheduler's counts, a wait is counted in full however short it is, whether or not a look meets it. Without
// them, what a look finds stands for the time that is nearest to it.
class WaitLedger {
public:
    // `counts` are those at that time, if known.
    WaitLedger(uint64_t since_ns, std::optional<SchedulerCounts> counts) : at_ns_(since_ns), counts_(counts) {}

    uint64_t at_ns() const { return at_ns_; }

    RealTime advance(const ThreadFacts& facts);
    // For a thread that has gone on as it was last found.
    RealTime extend_to(uint64_t time_ns);

private:
    struct Queueing {
        double ns = 100'000;
        double times = 1;

        double mean_ns() const { return ns / times; }
        void add(int64_t more_ns, int64_t more_times);
    };

    // Returns the part that followed waits.
    int64_t split_queueing(int64_t queued_ns, int64_t woken, int64_t put_back);
    int64_t move_to(uint64_t time_ns);

    uint64_t at_ns_;
    std::optional<SchedulerCounts> counts_;
    Queueing after_wait_;
    Queueing after_preemption_;
    int64_t uncounted_queueing_ns_ = 0;  // it has been given out as running, and is not in the counts yet
    bool is_looked_at_ = false;
    bool is_in_wait_ = false;
    bool is_preempted_ = false;
};

}  // namespace clrscope::agent

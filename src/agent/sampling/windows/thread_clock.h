// The finest measure of another thread's CPU time that this system has.
#pragma once

#include <atomic>

#include "agent/sampling/windows/system_thread.h"

namespace clrscope::agent {

class ThreadClock {
public:
    struct Reading {
        uint64_t cycles = 0;
        CpuTimes times;
    };

    ThreadClock();

    // Wine does not. There, time moves only a tick at a time.
    bool counts_cycles() const { return counts_cycles_; }
    // The smallest step of any thread's times so far. For any thread.
    uint64_t tick_ns() const { return tick_ns_; }

    // Call it before each round of `advance`.
    void calibrate();
    Reading read(const SystemThread& thread) const;
    // Adds to `ledger` what the thread has used since `last`, and moves that on. Returns whether it has used any.
    bool advance(const SystemThread& thread, Reading& last, ThreadLedger& ledger);

private:
    const bool counts_cycles_;
    const uint64_t start_ns_;
    const uint64_t start_cycles_;
    double ns_per_cycle_ = 0;
    std::atomic<uint64_t> tick_ns_;
};

}  // namespace clrscope::agent

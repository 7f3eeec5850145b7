// Lets any thread, even in a signal handler, wake one that sleeps.
#pragma once

#include "agent/system.h"

namespace clrscope::agent {

class Doorbell {
public:
    void ring() {
        if (rung_.exchange(1) == 0) wake_sleeper_on(rung_);
    }

    // Returns at once if it has rung since the last wait.
    void wait(std::chrono::nanoseconds longest) {
        sleep_on(rung_, longest);
        rung_ = 0;
    }

private:
    std::atomic<int> rung_ = 0;
};

// Wakes the thread of the current run. It lasts for good, as probes outlive their runs.
inline constinit Doorbell run_doorbell;

}  // namespace clrscope::agent

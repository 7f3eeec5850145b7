// Lets any thread, even in a signal handler, wake one that sleeps.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <ctime>

namespace clrscope::agent {

class Doorbell {
public:
    void ring() {
        if (rung_.exchange(1) == 0) syscall(SYS_futex, &rung_, FUTEX_WAKE_PRIVATE, 1);
    }

    // Returns at once if it has rung since the last wait.
    void wait(std::chrono::nanoseconds longest) {
        const timespec timeout{longest.count() / 1'000'000'000, longest.count() % 1'000'000'000};
        syscall(SYS_futex, &rung_, FUTEX_WAIT_PRIVATE, 0, &timeout);
        rung_ = 0;
    }

private:
    std::atomic<int> rung_ = 0;
};

// Wakes the thread of the current run. It lasts for good, as probes outlive their runs.
inline constinit Doorbell run_doorbell;

}  // namespace clrscope::agent

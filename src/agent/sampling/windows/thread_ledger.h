// Decides how much of a thread's CPU time each look at it stands for, and how much of that is the kernel's.
#pragma once

#include <cstdint>

namespace clrscope::agent {

struct CpuTimes {
    uint64_t user_ns = 0;
    uint64_t kernel_ns = 0;

    uint64_t total() const { return user_ns + kernel_ns; }
};

enum class Found : uint8_t {
    in_user_code,
    working_in_kernel,
    maybe_blocked,  // in a system call, and nothing tells whether it works or waits there
    waiting,
};

// Time is owed from when the thread uses it until the thread is next found running.
class ThreadLedger {
public:
    // `cpu_ns` is by the finest clock that there is, and `ticked` by the thread's times, which move a tick at a time.
    void add(uint64_t cpu_ns, CpuTimes ticked);
    uint64_t owed_ns() const { return owed_ns_; }

    // The split goes by where the thread is found, while that keeps within `slack_ns` of the thread's times.
    CpuTimes pay(Found found, uint64_t slack_ns);

private:
    uint64_t owed_ns_ = 0;
    // How far the thread's times are ahead of its samples.
    int64_t user_debt_ns_ = 0;
    int64_t kernel_debt_ns_ = 0;
    CpuTimes since_last_seen_outside_calls_;
};

}  // namespace clrscope::agent

// Decides how much of a thread's CPU time each look at it stands for, and how much of that is the kernel's.
#include "agent/sampling/windows/thread_ledger.h"

#include <algorithm>

namespace clrscope::agent {

void ThreadLedger::add(uint64_t cpu_ns, CpuTimes ticked) {
    owed_ns_ += cpu_ns;
    user_debt_ns_ += static_cast<int64_t>(ticked.user_ns);
    kernel_debt_ns_ += static_cast<int64_t>(ticked.kernel_ns);
    since_last_seen_outside_calls_.user_ns += ticked.user_ns;
    since_last_seen_outside_calls_.kernel_ns += ticked.kernel_ns;
}

CpuTimes ThreadLedger::pay(Found found, uint64_t slack_ns) {
    // A thread that is only ever found in system calls, and whose kernel time keeps growing, is not blocked in them.
    CpuTimes& in_calls = since_last_seen_outside_calls_;
    if (found != Found::maybe_blocked) in_calls = {};
    // One tick proves nothing: a busy machine may run the sampler only while a thread that computes is blocked.
    if (in_calls.kernel_ns * 2 > slack_ns && in_calls.kernel_ns * 10 > in_calls.total() && in_calls.total() >= slack_ns)
        found = Found::working_in_kernel;

    const auto owed = static_cast<int64_t>(owed_ns_);
    // Page faults are kernel time, yet the thread is always found in its own code. Ticks can also charge a thread more
    // than it used, and what both kinds have too much of says nothing.
    const auto of_other_kind = [&](int64_t own_debt, int64_t other_debt) {
        const int64_t lead = other_debt - std::max<int64_t>(own_debt - owed, 0) - static_cast<int64_t>(slack_ns);
        return std::clamp<int64_t>(lead, 0, owed);
    };

    int64_t user = 0;
    int64_t kernel = 0;
    switch (found) {
        case Found::in_user_code:
            kernel = of_other_kind(user_debt_ns_, kernel_debt_ns_);
            user = owed - kernel;
            break;
        case Found::working_in_kernel:
            user = of_other_kind(kernel_debt_ns_, user_debt_ns_);
            kernel = owed - user;
            break;
        // A thread that computes and then blocks has no kernel time, so its wait gets nothing.
        case Found::maybe_blocked: kernel = std::clamp<int64_t>(kernel_debt_ns_, 0, owed); break;
        case Found::waiting: break;
    }
    user_debt_ns_ -= user;
    kernel_debt_ns_ -= kernel;
    owed_ns_ -= user + kernel;
    return {static_cast<uint64_t>(user), static_cast<uint64_t>(kernel)};
}

}  // namespace clrscope::agent

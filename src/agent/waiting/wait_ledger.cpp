// Splits the real time between two looks at a thread into blocked, waking and running.
#include "agent/waiting/wait_ledger.h"

#include <algorithm>
#include <utility>

namespace clrscope::agent {

RealTime WaitLedger::advance(const ThreadFacts& facts) {
    const bool was_in_wait = std::exchange(is_in_wait_, facts.activity == Activity::blocked);
    const bool was_preempted = std::exchange(is_preempted_, false);
    const auto before = std::exchange(counts_, facts.counts);
    const bool was_looked_at = std::exchange(is_looked_at_, true);
    if (!before || !facts.counts) {
        if (!was_looked_at || was_in_wait == is_in_wait_) return extend_to(facts.time_ns);
        const int64_t either_ns = move_to(facts.time_ns) / 2;
        return {.blocked_ns = either_ns, .running_ns = either_ns};
    }

    const auto growth = [&before = *before, &now = *facts.counts](uint64_t SchedulerCounts::* count) {
        return static_cast<int64_t>(now.*count - std::min(now.*count, before.*count));
    };
    const int64_t waits = growth(&SchedulerCounts::waits);
    const int64_t preemptions = growth(&SchedulerCounts::preemptions);
    const int64_t queued_ns = growth(&SchedulerCounts::queued_ns);
    const int64_t elapsed_ns = move_to(facts.time_ns);
    const bool has_waited = waits != 0 || was_in_wait;
    if (facts.activity == Activity::queued) {
        is_in_wait_ = has_waited && preemptions == 0;
        is_preempted_ = !is_in_wait_;
    }
    const int64_t woken = waits + (was_in_wait ? 1 : 0) - (is_in_wait_ ? 1 : 0);
    const int64_t put_back = preemptions + (was_preempted ? 1 : 0) - (is_preempted_ ? 1 : 0);
    const int64_t waking_ns = split_queueing(queued_ns, std::max<int64_t>(woken, 0), std::max<int64_t>(put_back, 0));
    const int64_t off_processor_ns = elapsed_ns - growth(&SchedulerCounts::cpu_ns);
    int64_t blocked_ns = off_processor_ns - queued_ns + std::exchange(uncounted_queueing_ns_, 0);
    if (!has_waited && blocked_ns > 0) {
        // It is queueing that has not ended yet, or else it went to interrupts or to another virtual machine.
        if (is_preempted_) uncounted_queueing_ns_ = std::min(blocked_ns, std::max<int64_t>(off_processor_ns, 0));
        blocked_ns = 0;
    }
    return {blocked_ns, waking_ns, elapsed_ns - blocked_ns - waking_ns};
}

RealTime WaitLedger::extend_to(uint64_t time_ns) {
    const int64_t elapsed_ns = move_to(time_ns);
    if (is_preempted_) uncounted_queueing_ns_ += elapsed_ns;
    return is_in_wait_ ? RealTime{.blocked_ns = elapsed_ns} : RealTime{.running_ns = elapsed_ns};
}

// The kernel adds up the queueing after both kinds of switch. Their numbers, and what each kind has lately cost this
// thread, tell the two apart.
int64_t WaitLedger::split_queueing(int64_t queued_ns, int64_t woken, int64_t put_back) {
    if (woken + put_back == 0) return 0;
    const double for_waking = static_cast<double>(woken) * after_wait_.mean_ns();
    const double share = for_waking / (for_waking + static_cast<double>(put_back) * after_preemption_.mean_ns());
    const auto waking_ns = static_cast<int64_t>(static_cast<double>(queued_ns) * share);
    after_wait_.add(waking_ns, woken);
    after_preemption_.add(queued_ns - waking_ns, put_back);
    return waking_ns;
}

void WaitLedger::Queueing::add(int64_t more_ns, int64_t more_times) {
    if (more_times == 0) return;
    constexpr double remembered = 0.95;
    ns = ns * remembered + static_cast<double>(std::max<int64_t>(more_ns, 1));
    times = times * remembered + static_cast<double>(more_times);
}

int64_t WaitLedger::move_to(uint64_t time_ns) {
    const uint64_t before_ns = std::exchange(at_ns_, std::max(at_ns_, time_ns));
    return static_cast<int64_t>(at_ns_ - before_ns);
}

}  // namespace clrscope::agent

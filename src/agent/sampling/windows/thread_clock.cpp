// The finest measure of another thread's CPU time that this system has.
#include "agent/sampling/windows/thread_clock.h"

#include <algorithm>
#include <utility>

#include "agent/tracing/trace_clock.h"
#include "base/duration.h"

namespace clrscope::agent {
namespace {

uint64_t stated_tick_ns() {
    DWORD adjustment = 0;
    DWORD increment = 0;
    BOOL is_unadjusted = FALSE;
    GetSystemTimeAdjustment(&adjustment, &increment, &is_unadjusted);
    return increment != 0 ? increment * uint64_t{100} : 15'625'000;
}

// A clock that cannot be read, as of a thread that has ended under Wine, stands still.
uint64_t move_on(uint64_t& last, uint64_t now) { return now > last ? now - std::exchange(last, now) : 0; }

}  // namespace

ThreadClock::ThreadClock()
    : counts_cycles_(cycles_of_thread(GetCurrentThread()) != 0),
      start_ns_(monotonic_ns()),
      start_cycles_(read_counter()),
      tick_ns_(stated_tick_ns()) {}

// Windows counts a thread's cycles with the time-stamp counter, whose rate it does not tell.
void ThreadClock::calibrate() {
    const uint64_t ns = monotonic_ns() - start_ns_;
    const uint64_t cycles = read_counter() - start_cycles_;
    // The counter may begin again when the machine wakes from sleep, and a second has made the rate exact enough.
    if (cycles != 0 && (ns < 1'000'000'000 || ns_per_cycle_ == 0))
        ns_per_cycle_ = static_cast<double>(ns) / static_cast<double>(cycles);
}

ThreadClock::Reading ThreadClock::read(const SystemThread& thread) const {
    return {counts_cycles_ ? cycles_of_thread(thread.handle()) : 0, thread.times()};
}

bool ThreadClock::advance(const SystemThread& thread, Reading& last, ThreadLedger& ledger) {
    const uint64_t cycles = counts_cycles_ ? move_on(last.cycles, cycles_of_thread(thread.handle())) : 0;
    if (counts_cycles_ && cycles == 0) return false;
    const CpuTimes now = thread.times();
    const CpuTimes ticked{move_on(last.times.user_ns, now.user_ns), move_on(last.times.kernel_ns, now.kernel_ns)};
    if (ticked.total() != 0 && ticked.total() < tick_ns_) tick_ns_ = ticked.total();
    const auto cpu_ns =
        counts_cycles_ ? static_cast<uint64_t>(static_cast<double>(cycles) * ns_per_cycle_) : ticked.total();
    ledger.add(cpu_ns, ticked);
    return cpu_ns != 0;
}

}  // namespace clrscope::agent

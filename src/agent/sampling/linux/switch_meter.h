// Tells when a thread is switched in and out so often that a perf event would slow it. Safe in a signal handler.
#pragma once

#include <cstdint>
#include <utility>

namespace clrscope::agent {

// The kernel sets and cancels an event's timer at each switch, which takes a virtual machine one or two microseconds.
class SwitchMeter {
public:
    bool is_due(uint64_t cpu_ns) const { return !has_begun_ || cpu_ns - cpu_ns_ >= span_ns; }

    // Both are the thread's totals. The limits differ, so that a thread near one does not change back and forth.
    bool is_restless(uint64_t cpu_ns, uint64_t switches) {
        const uint64_t ran_ns = cpu_ns - std::exchange(cpu_ns_, cpu_ns);
        const uint64_t turns = switches - std::exchange(switches_, switches);
        if (std::exchange(has_begun_, true))
            is_restless_ = ran_ns < turns * (is_restless_ ? calm_turn_ns : brief_turn_ns);
        return is_restless_;
    }

private:
    static constexpr uint64_t span_ns = 40'000'000;
    static constexpr uint64_t brief_turn_ns = 60'000;
    static constexpr uint64_t calm_turn_ns = 120'000;

    uint64_t cpu_ns_ = 0;
    uint64_t switches_ = 0;
    bool has_begun_ = false;
    bool is_restless_ = false;
};

}  // namespace clrscope::agent

// Tells when a period of a continuous recording ends.
#pragma once

#include <algorithm>
#include <cstdint>

#include "channel/settings.h"

namespace clrscope::agent {

// Its times are nanoseconds since this process's recording began.
class PeriodClock {
public:
    PeriodClock(const channel::PeriodSettings& periods, uint64_t duration_ns)
        : length_ns_(std::max(periods.length_ns, channel::shortest_period_ns)),
          passed_ns_(periods.passed_ns),
          duration_ns_(duration_ns) {
        advance_to(0);
    }

    // Zero once the period is over. The last one ends with the recording, and never here.
    uint64_t left_at(uint64_t time_ns) const {
        const uint64_t end_ns = (number_ + 1) * length_ns_ - passed_ns_;
        if (duration_ns_ != 0 && end_ns >= duration_ns_) return ~uint64_t{0};
        return end_ns - std::min(end_ns, time_ns);
    }

    // Returns the number of the period that holds that time. A process that was stopped skips some.
    uint64_t advance_to(uint64_t time_ns) { return number_ = (passed_ns_ + time_ns) / length_ns_; }

private:
    uint64_t length_ns_;
    uint64_t passed_ns_;
    uint64_t duration_ns_;
    uint64_t number_ = 0;
};

}  // namespace clrscope::agent

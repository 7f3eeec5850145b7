// The times that the program, through its Profiler.Pause(), wants left out of a recording.
#include "agent/pauses.h"

#include <algorithm>
#include <utility>

#include "agent/tracing/trace_clock.h"
#include "base/duration.h"

namespace clrscope::agent {
namespace {

constexpr uint64_t still_paused = UINT64_MAX;
// More than fit between two looks at the samples. A trace never looks, and needs none.
constexpr size_t most_pauses = size_t{1} << 18;

}  // namespace

void Pauses::reset() {
    const std::lock_guard lock(mutex_);
    trace_clock.go_on();
    pauses_ = {};
    has_paused_ = has_told_ = false;
}

void Pauses::pause() {
    const std::lock_guard lock(mutex_);
    if (!trace_clock.is_running()) return;
    if (pauses_.size() == most_pauses) pauses_.pop_front();
    pauses_.push_back({monotonic_ns(), still_paused});
    trace_clock.stop();
    has_paused_ = true;
}

void Pauses::resume() {
    const std::lock_guard lock(mutex_);
    if (trace_clock.is_running()) return;
    pauses_.back().until_ns = monotonic_ns();
    trace_clock.go_on();
}

bool Pauses::covers(uint64_t monotonic_time_ns) const {
    const std::lock_guard lock(mutex_);
    const auto pause = std::ranges::upper_bound(pauses_, monotonic_time_ns, {}, &Pause::until_ns);
    return pause != pauses_.end() && pause->from_ns <= monotonic_time_ns;
}

void Pauses::forget_before(uint64_t monotonic_time_ns) {
    const std::lock_guard lock(mutex_);
    while (!pauses_.empty() && pauses_.front().until_ns < monotonic_time_ns) pauses_.pop_front();
}

bool Pauses::take_news() {
    const std::lock_guard lock(mutex_);
    return has_paused_ && !std::exchange(has_told_, true);
}

// Never destroyed, as the program may call it while it exits.
Pauses& pauses() {
    static auto& only = *new Pauses;
    return only;
}

}  // namespace clrscope::agent

// Turns the ids that a process in a container has for its threads into those that the tool's user sees.
#include "target/thread_ids.h"

#include <utility>

namespace clrscope::target {

std::optional<uint32_t> ThreadIds::outer_id_of(uint32_t own_id) {
    if (!has_own_ids_) return own_id;
    if (!std::exchange(is_current_, true)) look();
    const auto found = outer_by_own_.find(static_cast<Pid>(own_id));
    return found == outer_by_own_.end() ? std::nullopt : std::optional<uint32_t>(found->second);
}

void ThreadIds::look() {
    // The records of a thread can come after its end.
    constexpr size_t most_ended_threads = 65536;
    if (outer_by_own_.size() > own_by_outer_.size() + most_ended_threads) outer_by_own_.clear();
    const auto earlier = std::exchange(own_by_outer_, {});
    for (const Pid thread : thread_ids_of(pid_)) {
        const auto known = earlier.find(thread);
        const Pid own = known == earlier.end() ? own_id_of(thread) : known->second;
        own_by_outer_[thread] = own;
        outer_by_own_[own] = thread;
    }
}

}  // namespace clrscope::target

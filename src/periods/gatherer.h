// Puts together the parts that the processes of one session finish, each in its own time.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <set>

#include "base/local_socket.h"
#include "periods/period.h"

namespace clrscope::periods {

class Gatherer {
public:
    using OnPeriod = std::function<void(Period)>;

    // Period 0 begins at `start`.
    Gatherer(Deadline start, std::chrono::nanoseconds length, OnPeriod on_period)
        : start_(start), length_(length), on_period_(std::move(on_period)) {}

    uint64_t number_at(Deadline time) const { return time > start_ ? (time - start_) / length_ : 0; }

    // A period waits for the processes that are in it, or in an earlier one.
    void enter(uint64_t number) { running_.insert(number); }
    void leave(uint64_t number) { running_.erase(running_.find(number)); }
    void add(uint64_t number, Part part);

    // The periods that every running process has left.
    void hand_on_complete();
    // Also those that are over by the clock. A process that is stopped holds the others up only briefly, and its part
    // becomes a period of its own. Call it when all that has arrived has been read.
    void hand_on_due(Deadline now);
    void hand_on_all();

private:
    void hand_on_first();

    Deadline start_;
    std::chrono::nanoseconds length_;
    OnPeriod on_period_;
    std::multiset<uint64_t> running_;
    std::map<uint64_t, Period> waiting_;
    size_t waiting_bytes_ = 0;
};

// Past this, a period is split, which bounds the tool's memory and keeps a part within one chunk.
constexpr size_t largest_period = size_t{24} << 20;

}  // namespace clrscope::periods

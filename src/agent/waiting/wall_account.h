// Shares out one thread's real time among the stacks that it was found in.
#pragma once

#include <functional>
#include <vector>

#include "agent/renewal.h"
#include "agent/waiting/wait_ledger.h"
#include "recording/records.h"

namespace clrscope::agent {

struct WallShare {
    uint64_t time_ns = 0;     // when it ended
    recording::Id stack = 0;  // none if it is not known
    uint64_t running_ns = 0;
    uint64_t blocked_ns = 0;

    bool operator==(const WallShare&) const = default;
};

// The amounts of time are known, and samples tell only their proportions: CPU samples for running, and looks for
// waiting. So a thread's shares add up to its lifetime, however few the samples.
class WallAccount {
public:
    using Pay = std::function<void(const WallShare&)>;

    void add_time(const RealTime& spent);
    void found_running(uint64_t time_ns, recording::Id stack, uint64_t weight_ns) {
        runs_.add(time_ns, stack, weight_ns);
    }
    void found_waiting(uint64_t time_ns, recording::Id stack, uint64_t weight_ns) {
        waits_.add(time_ns, stack, weight_ns);
    }

    // Time has been added up to `time_ns`. A little that has no stack yet is kept for the next.
    void settle(uint64_t time_ns, const Pay& pay);
    void close(uint64_t time_ns, const Pay& pay);
    void renew(Renewal& renewal);

private:
    struct Finding {
        uint64_t time_ns;
        recording::Id stack;
        uint64_t weight_ns;
    };

    struct Findings {
        void add(uint64_t time_ns, recording::Id stack, uint64_t weight_ns);

        std::vector<Finding> unpaid;
        Finding last{};
    };

    void pay_out(uint64_t time_ns, uint64_t samples_to_ns, int64_t most_kept_ns, const Pay& pay);
    recording::Id stack_for_unsampled_running() const;

    RealTime owed_;
    Findings runs_;
    Findings waits_;
};

}  // namespace clrscope::agent

// Decides whether a task that nothing awaits is worth a short wait. A probe runs this: no locks, no allocation.
//
// After Task.Yield or Task.Run, another thread can start the work before its caller has come to the `await`. If the
// work then ends first, the two are never linked. Threads race for these counters, and a lost update costs only one
// wait.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

#include "agent/unwind/snapshot.h"

namespace clrscope::agent {

class AwaitPatience {
public:
    static constexpr uint64_t longest_wait_ns = 50'000;

    // In a steady program these two only read, so processors do not contend.
    void note_awaited(Address type) {
        if (!is_ever_awaited(type)) is_awaited_[hash_of(type)].store(true, relaxed);
    }
    bool is_ever_awaited(Address type) const { return is_awaited_[hash_of(type)].load(relaxed); }

    bool allows_wait(Address type, uint64_t now_ns) const {
        return now_ns >= spent_until_ns_.load(relaxed) &&
               now_ns >= histories_[hash_of(type) % histories_.size()].not_before_ns.load(relaxed);
    }

    void note_wait(Address type, uint64_t began_ns, uint64_t now_ns, bool has_helped) {
        // What went to other threads still delayed this one.
        const uint64_t spent_ns = now_ns - began_ns;
        const uint64_t earliest_ns = now_ns - std::min(now_ns, saved_up_ns);
        spent_until_ns_.store(std::max(spent_until_ns_.load(relaxed), earliest_ns) + spent_ns * time_for_each_spent,
                              relaxed);

        History& history = histories_[hash_of(type) % histories_.size()];
        const uint32_t failures = has_helped ? 0 : std::min(history.failures.load(relaxed) + 1, most_failures);
        history.failures.store(failures, relaxed);
        if (failures > 1) history.not_before_ns.store(now_ns + (shortest_rest_ns << failures), relaxed);
    }

private:
    static constexpr auto relaxed = std::memory_order_relaxed;
    // All waits together take a twentieth of the time, at most.
    static constexpr uint64_t time_for_each_spent = 20, saved_up_ns = 100'000'000;
    // A class whose waits are in vain is left alone for 4 ms, and then for up to a second.
    static constexpr uint64_t shortest_rest_ns = 1'000'000;
    static constexpr uint32_t most_failures = 10;
    static constexpr int hash_bits = 14;

    struct History {
        std::atomic<uint64_t> not_before_ns = 0;
        std::atomic<uint32_t> failures = 0;
    };

    static size_t hash_of(Address type) { return type * 0x9e3779b97f4a7c15 >> (64 - hash_bits); }

    std::array<std::atomic<bool>, size_t{1} << hash_bits> is_awaited_{};
    std::array<History, 1024> histories_{};
    std::atomic<uint64_t> spent_until_ns_ = 0;
};

}  // namespace clrscope::agent

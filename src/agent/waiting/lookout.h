// Looks at all the program's threads, from a thread of its own, as often as a fixed share of a processor allows.
#pragma once

#include <atomic>
#include <deque>
#include <thread>
#include <unordered_set>

#include "agent/doorbell.h"
#include "agent/waiting/followed_thread.h"

namespace clrscope::agent {

constexpr size_t most_followed_threads = 8192;

class Lookout {
public:
    Lookout(uint64_t shortest_interval_ns, Sightings& sightings)
        : shortest_interval_ns_(shortest_interval_ns), round_{sightings} {}
    Lookout(const Lookout&) = delete;
    ~Lookout() { stop(); }

    // What it first finds of a thread stands for the time from `since_ns`.
    Expected<> start(uint64_t since_ns);
    // Takes a last look first.
    void stop();
    // What passes while it is held is left out.
    void hold(bool is_held) { is_held_ = is_held; }

    uint64_t own_cpu_ns() const { return own_cpu_ns_; }
    uint64_t looks() const { return looks_; }
    bool has_left_out_threads() const { return has_left_out_threads_; }
    bool has_failed() const { return has_failed_; }

private:
    using Threads = std::deque<FollowedThread>;

    void keep_looking(ThreadProbes& probes);
    void look(ThreadProbes& probes, size_t quiet_quota);
    void look_at_first(Threads& threads, size_t count);

    const uint64_t shortest_interval_ns_;
    std::thread thread_;
    Doorbell wake_;
    std::atomic<bool> is_stopping_ = false;
    std::atomic<bool> is_held_ = false;
    std::atomic<bool> has_left_out_threads_ = false;
    std::atomic<bool> has_failed_ = false;
    std::atomic<uint64_t> own_cpu_ns_ = 0;
    std::atomic<uint64_t> looks_ = 0;

    // The rest is its thread's.
    Round round_;
    Threads lively_;
    Threads quiet_;
    std::unordered_set<Pid> followed_;
};

}  // namespace clrscope::agent

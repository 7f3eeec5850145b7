// Looks at one thread again and again, and copies its stack once for each wait that it is found in.
#pragma once

#include <memory>

#include "agent/waiting/sighting.h"

namespace clrscope::agent {

// What the looks at all threads share.
struct Round {
    Sightings& sightings;
    uint64_t time_ns = 0;
    uint64_t paused_ns = 0;           // of the recording so far
    uint64_t longest_silence_ns = 0;  // about a thread that stays in one wait
    StackCopy copy;
};

class FollowedThread {
public:
    enum class Outcome : uint8_t { lively, quiet, ended, no_room };

    // It was alive at `since_ns`, or else it is new, and began after that.
    FollowedThread(Pid os_id, std::unique_ptr<ThreadProbe> probe, uint64_t since_ns, bool is_new, uint64_t paused_ns)
        : os_id_(os_id),
          probe_(std::move(probe)),
          ledger_(since_ns, std::nullopt),
          looked_at_ns_(since_ns),
          paused_ns_(paused_ns),
          is_new_(is_new) {}

    Pid os_id() const { return os_id_; }
    // After `no_room`, the next look makes up for this one.
    Outcome look(Round& round);

private:
    Outcome look_again(Round& round);
    Outcome sight(Round& round, const ThreadFacts& facts, uint64_t progress);
    Outcome end(Round& round);
    void estimate_birth(const ThreadFacts& facts);
    bool extend_to(Round& round, uint64_t time_ns, Seen seen);
    void commit(Round& round, Sighting& sighting, uint64_t since_ns);

    Pid os_id_;
    std::unique_ptr<ThreadProbe> probe_;
    WaitLedger ledger_;
    std::optional<uint64_t> progress_;  // at the last sighting, if there was one
    uint64_t looked_at_ns_;
    uint64_t ran_at_ns_ = 0;
    uint64_t paused_ns_;
    uint32_t lost_copies_ = 0;
    bool is_new_;
    bool lacks_copy_ = false;
    bool is_in_known_wait_ = false;
};

}  // namespace clrscope::agent

// Follows sampled objects through collections, and writes those that outlive one.
#pragma once

#include <functional>
#include <random>
#include <unordered_map>
#include <vector>

#include "agent/events/raw_event.h"
#include "agent/renewal.h"
#include "recording/encoder.h"

namespace clrscope::agent {

struct FollowedObject {
    WeakHandle handle{};
    uint64_t bytes = 0;
    uint64_t born_at_ns = 0;
    recording::Time time{};
    recording::Id thread = 0;
    recording::Id stack = 0;
    recording::Id type = 0;  // its frame
    bool is_born_old = false;
    uint64_t number = 0;  // in the recording, once it is there
};

class LiveObjects {
public:
    // Past `most`, half of the objects stand in for the others.
    LiveObjects(WeakHandles& handles, recording::Encoder& encoder, size_t most = 100'000)
        : handles_(handles), encoder_(encoder), most_(most) {}
    LiveObjects(const LiveObjects&) = delete;
    ~LiveObjects();

    void add(const FollowedObject& object, recording::Time now);
    void note_collection(const Collection& collection, uint64_t began_at_ns);
    void look(recording::Time now);
    void renew(Renewal& renewal);
    // Writes the objects that no collection has looked at, each at the rate at which its like survive. Returns the
    // bytes of those that have no like to go by, and so count in full.
    uint64_t finish(recording::Time now);

private:
    struct Survival {
        uint64_t tested_bytes = 0;
        uint64_t surviving_bytes = 0;
    };
    // Objects that are born old say nothing of the others' fate, nor these of theirs.
    struct SurvivalByBirth {
        Survival young, old;

        Survival& like(const FollowedObject& object) { return object.is_born_old ? old : young; }
    };
    using Survivals = std::unordered_map<recording::Id, SurvivalByBirth>;

    void look_at_untested();
    void look_at_survivors(recording::Time now);
    void halve(std::vector<FollowedObject>& objects, recording::Time now);
    void write(FollowedObject& object);
    void write_freed(recording::Time now);

    WeakHandles& handles_;
    recording::Encoder& encoder_;
    size_t most_;
    std::vector<FollowedObject> untested_;
    std::vector<FollowedObject> survivors_;
    Survivals by_stack_;
    Survivals by_type_;
    uint64_t collected_at_ns_ = 0;
    uint64_t fully_collected_at_ns_ = 0;
    bool has_collected_ = false;  // since the last look
    uint64_t last_number_ = 0;
    recording::FreedRecord freed_;
    std::minstd_rand random_{1};  // NOLINT(bugprone-random-generator-seed): any lot will do
};

}  // namespace clrscope::agent

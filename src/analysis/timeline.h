// Each thread's samples in the order of time, with stacks that are merged by name.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "profile/profile.h"

namespace clrscope::analysis {

struct Timeline {
    struct Lane {
        profile::Index thread = profile::no_thread;
        uint64_t total = 0;
        std::vector<profile::Index> samples;
    };

    // A sample is kept if any of the metrics has a value. The first orders the lanes, largest first.
    static Timeline of(const profile::Profile& profile, std::span<const profile::Metric> metrics);

    // From the root, as indexes of `functions`.
    void path_of(const profile::Sample& sample, std::vector<profile::Index>& path) const;

    std::vector<Lane> lanes;
    std::vector<const profile::Function*> functions;       // one for each name that is on a stack
    std::vector<profile::Stack> stacks{profile::Stack{}};  // of those
    std::vector<profile::Index> merged_stacks;             // for each of the Profile's
};

// "main (4312)", and with several processes "shop (4312): main (4312)". For stacks alone, "All".
std::string label_of_thread(const profile::Profile& profile, profile::Index thread);

}  // namespace clrscope::analysis

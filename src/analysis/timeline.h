// Each thread's samples in the order of time, with stacks that are merged by name.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "profile/profile.h"

namespace clrscope::analysis {

// A time of a process, counted from the start of the profile.
int64_t time_in_profile(const profile::Process& process, uint64_t profile_start_unix_ns, uint64_t time_ns);

// Whether a sample's value is the length of the real time that ends at the sample's own.
bool measures_span(profile::Metric metric);

struct Timeline {
    enum class Lines { merged, apart };

    // A function, or one of its lines.
    struct Place {
        const profile::Function* function = nullptr;
        std::string_view file;
        uint32_t line = 0;  // 0 if unknown. Of merged lines, the one with the largest total
    };

    struct Lane {
        profile::Index thread = profile::no_thread;
        uint64_t total = 0;
        std::vector<profile::Index> samples;
    };

    // A sample is kept if any of the metrics has a value. The first orders the lanes, largest first.
    static Timeline of(const profile::Profile& profile, std::span<const profile::Metric> metrics,
                       Lines lines = Lines::merged);

    // From the root, as indexes of `places`.
    void path_of(const profile::Sample& sample, std::vector<profile::Index>& path) const;

    std::vector<Lane> lanes;
    std::vector<Place> places;                             // those that are on a stack
    std::vector<profile::Stack> stacks{profile::Stack{}};  // of those
    std::vector<profile::Index> merged_stacks;             // for each of the Profile's
};

// "main (4312)", and with several processes "shop (4312): main (4312)". For stacks alone, "All".
std::string label_of_thread(const profile::Profile& profile, profile::Index thread);

}  // namespace clrscope::analysis

// Cuts a profile's time into the bins of the page's timeline.
#pragma once

#include <vector>

#include "analysis/timeline.h"
#include "viewer/content.h"

namespace clrscope::viewer {

constexpr uint32_t most_bins = 1000;

// Times are from the profile's start, as --from and --to count them.
class Bins {
public:
    // They cover the samples, and what the runtimes did within `period`. There are none if samples have no times.
    Bins(const profile::Profile& profile, analysis::Period period);

    const Timeline& timeline() const { return timeline_; }
    const analysis::Period& period() const { return period_; }
    int64_t time_of(const profile::Process& process, uint64_t own_ns) const {
        return analysis::time_in_profile(process, start_unix_ns_, own_ns);
    }
    int64_t time_of(const profile::Sample& sample) const {
        return time_of(profile_.processes[profile_.threads[sample.thread].process], sample.time_ns);
    }
    // The nearest, for a time outside them.
    uint32_t bin_at(uint64_t time_ns) const;
    uint32_t bin_of(const profile::Sample& sample) const {
        return timeline_.bin_count == 0 ? 0 : bin_at(time_of(sample));
    }
    // Adds to each bin the part of a span that lies in it.
    void spread(uint64_t start_ns, uint64_t end_ns, std::vector<uint64_t>& values) const;

private:
    void cover(uint64_t start_ns, uint64_t end_ns);
    void cover_runtime(const profile::Process& process);

    const profile::Profile& profile_;
    const analysis::Period period_;
    const uint64_t start_unix_ns_;
    uint64_t first_ns_ = UINT64_MAX;
    uint64_t last_ns_ = 0;
    Timeline timeline_;
};

// The number after `number` in 1, 2, 5, 10, 20, 50...
uint64_t next_round_number(uint64_t number);

}  // namespace clrscope::viewer

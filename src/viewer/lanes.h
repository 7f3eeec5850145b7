// Places each sample in a lane and a bin of time.
#pragma once

#include <string>
#include <vector>

#include "viewer/content.h"

namespace clrscope::viewer {

constexpr uint32_t most_bins = 1000;

class Lanes {
public:
    // Past `limit` lanes, the threads with the least of `metric` share the last.
    Lanes(const profile::Profile& profile, profile::Metric metric, size_t limit);

    const std::vector<Lane>& lanes() const { return lanes_; }
    const Timeline& timeline() const { return timeline_; }
    Index lane_of(const profile::Sample& sample) const;
    uint32_t bin_of(const profile::Sample& sample) const;

private:
    void assign_threads(profile::Metric metric, size_t limit);
    void choose_bins();
    void fill_strips();
    uint64_t milliseconds_of(const profile::Sample& sample) const;

    const profile::Profile& profile_;
    uint64_t start_unix_ns_;
    std::vector<Lane> lanes_;
    std::vector<Index> lane_of_thread_;
    Timeline timeline_;
};

// The number after `number` in 1, 2, 5, 10, 20, 50...
uint64_t next_round_number(uint64_t number);

}  // namespace clrscope::viewer

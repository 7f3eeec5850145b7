// Places each sample in a lane.
#pragma once

#include <vector>

#include "viewer/bins.h"
#include "viewer/shares.h"

namespace clrscope::viewer {

class Lanes {
public:
    // They are in the order of `metric`. Past `limit` lanes, the threads with the least of `shares` have the last.
    Lanes(const profile::Profile& profile, profile::Metric metric, const Shares& shares, size_t limit);

    size_t count() const { return lanes_.size(); }
    Index lane_of(const profile::Sample& sample) const;
    std::vector<Lane> with_strips(const Bins& bins) const;

private:
    const profile::Profile& profile_;
    std::vector<Lane> lanes_;
    std::vector<Index> lane_of_thread_;
};

}  // namespace clrscope::viewer

// Weighs samples of different metrics against each other, to choose what a page leaves out.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "profile/profile.h"

namespace clrscope::viewer {

class Shares {
public:
    Shares(const profile::Profile& profile, std::span<const profile::Metric> metrics) : profile_(profile) {
        for (const profile::Metric metric : metrics) {
            if (const uint64_t total = profile.total(metric))
                scales_.emplace_back(metric, 1 / static_cast<double>(total));
        }
    }

    // The sum of its shares of the metrics' totals.
    double of_sample(size_t sample) const {
        double sum = 0;
        for (const auto& [metric, scale] : scales_) sum += static_cast<double>(profile_.value(metric, sample)) * scale;
        return sum;
    }

private:
    const profile::Profile& profile_;
    std::vector<std::pair<profile::Metric, double>> scales_;
};

}  // namespace clrscope::viewer

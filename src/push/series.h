// One profile type of one program in a period, as a pprof profile that can be made smaller.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/timeline.h"
#include "formats/pprof_writer.h"

namespace clrscope::push {

class Series {
public:
    // `samples` are the profile's that it sums. Each metric is a column, of the heading's type in the same place.
    Series(const profile::Profile& profile, analysis::Timeline& timeline, std::vector<profile::Index> samples,
           std::vector<profile::Metric> metrics, formats::PprofWriter::Heading heading);

    Expected<> encode();
    const std::string& pprof() const { return pprof_; }
    uint64_t plain_size() const { return plain_size_; }
    size_t stack_count() const { return stack_count_; }

    // Has the next `encode` fold more of the lightest branches into frames named `[other]`. Every frame that stays
    // keeps its total. False if nothing is left to fold.
    bool coarsen();

private:
    profile::Index stack_of(profile::Index sample) const;
    std::vector<profile::Index> heaviest_first() const;
    // For each of the timeline's stacks, the one that stands for it. Those that end in `[other]` are added.
    std::vector<profile::Index> fold();

    const profile::Profile* profile_;
    analysis::Timeline* timeline_;
    std::vector<profile::Index> samples_;
    std::vector<profile::Metric> metrics_;
    formats::PprofWriter::Heading heading_;
    bool is_coarse_ = false;
    std::vector<profile::Index> kept_;  // when it is coarse; the heaviest first
    std::string pprof_;
    uint64_t plain_size_ = 0;
    size_t stack_count_ = 0;
};

}  // namespace clrscope::push

// A comparison as text for people, and as JSON.
#pragma once

#include "analysis/difference.h"
#include "cli/notes.h"

namespace clrscope::cli {

struct Comparison {
    const Selection& before;
    const Selection& after;
    analysis::Difference difference = analysis::difference(before.profile, after.profile, before.metric);

    Notes notes() const;
    // The methods that grew, beyond noise, by over this percentage of the old total.
    std::vector<analysis::Change> grown_above(double percent) const;
    // "+12.5%", of the old total.
    std::string share_text(const analysis::Change& change) const;
};

// `top` is how many methods to show of those that grew, and of those that shrank. 0 is all.
std::string diff_text(const Comparison& comparison, size_t top, const Terminal& terminal);
std::string diff_json(const Comparison& comparison, size_t top);

}  // namespace clrscope::cli

// How each method's own value changed between two profiles, and whether sampling alone could explain it.
#pragma once

#include <string>
#include <vector>

#include "profile/profile.h"

namespace clrscope::analysis {

struct Change {
    std::string name;
    profile::FrameKind kind = profile::FrameKind::unknown;
    uint64_t before = 0;
    uint64_t after = 0;
    uint64_t noise = 0;  // three standard deviations of the difference

    bool grew() const { return after > before; }
    uint64_t size() const { return grew() ? after - before : before - after; }
    bool is_noise() const { return size() <= noise; }
};

struct Difference {
    Change total;
    // Each method with a value on either side; for a metric that is charged to sites, each of those and each type.
    // Changes beyond noise come first, and then the larger.
    std::vector<Change> methods;
};

Difference difference(const profile::Profile& before, const profile::Profile& after, profile::Metric metric);

}  // namespace clrscope::analysis

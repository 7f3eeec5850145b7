// The time that `--from` and `--to` choose. A Profile's samples are cut to it, but not what its processes hold.
#pragma once

#include <algorithm>
#include <cstdint>

#include "profile/profile.h"

namespace clrscope::analysis {

struct Period {
    int64_t from_ns = 0;        // inclusive
    int64_t to_ns = INT64_MAX;  // exclusive

    int64_t length_ns() const { return std::max<int64_t>(to_ns - from_ns, 0); }
    bool holds(int64_t time_ns) const { return time_ns >= from_ns && time_ns < to_ns; }
    Period within(Period other) const { return {std::max(from_ns, other.from_ns), std::min(to_ns, other.to_ns)}; }

    // From the profile's clock to the process's own, and cut to the time that it was recorded, last moment included.
    Period in(const profile::Profile& profile, const profile::Process& process) const {
        const auto start_ns = static_cast<int64_t>(process.identity.start_unix_ns - profile.start_unix_ns());
        return {std::max<int64_t>(from_ns - start_ns, 0),
                std::clamp<int64_t>(to_ns - start_ns, 0, process.duration_ns + 1)};
    }
};

}  // namespace clrscope::analysis

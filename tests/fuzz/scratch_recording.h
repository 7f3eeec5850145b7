// A recording in memory, for readers that take a path.
#pragma once

#include <sys/mman.h>

#include <string>

#include "analysis/call_tree.h"
#include "callchain/export.h"
#include "profile/from_recording.h"

namespace clrscope::fuzz {

inline const std::string& scratch_path() {
    static const std::string path = "/proc/self/fd/" + std::to_string(memfd_create("recording", 0));
    return path;
}

// Analysis trusts what the reader lets through, so it is part of the test.
inline void analyse_scratch_recording() {
    profile::Profile profile;
    if (!add_recording(profile, scratch_path())) return;
    const profile::Metric metric = profile.metrics().front();
    analysis::call_tree(profile, metric);
    callchain::chains_of(profile, metric);
}

}  // namespace clrscope::fuzz

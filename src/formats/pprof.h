// pprof's profile.proto, gzipped.
#pragma once

#include <string>

#include "analysis/period.h"
#include "profile/profile.h"

namespace clrscope::formats {

// It has every metric of the profile, with `metric` as the default.
Expected<std::string> pprof_of(const profile::Profile& profile, profile::Metric metric, analysis::Period period);

}  // namespace clrscope::formats

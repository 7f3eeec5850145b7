// speedscope's own JSON.
#pragma once

#include "formats/line_writer.h"
#include "profile/profile.h"

namespace clrscope::formats {

// One sampled profile for each thread.
Expected<> write_speedscope(const profile::Profile& profile, profile::Metric metric, LineWriter output);

}  // namespace clrscope::formats

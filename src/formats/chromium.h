// Chromium's trace events, which Perfetto and chrome://tracing show on a timeline.
#pragma once

#include "analysis/period.h"
#include "formats/line_writer.h"
#include "profile/profile.h"

namespace clrscope::formats {

// Fails, with nothing written, for a profile without times.
Expected<> write_chromium(const profile::Profile& profile, profile::Metric metric, LineWriter output,
                          analysis::Period period = {});

}  // namespace clrscope::formats

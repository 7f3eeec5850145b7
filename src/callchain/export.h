// Turns a profile's stacks into call chains.
#pragma once

#include "callchain/chains.h"
#include "formats/line_writer.h"
#include "profile/profile.h"

namespace clrscope::callchain {

// An edge joins a managed method to the nearest one that led to it. By `calls` it counts those calls, and by any other
// metric the value of the stacks that it is on. Fails unless the profile is of recordings, and has an edge.
Expected<Chains> chains_of(const profile::Profile& profile, profile::Metric metric);

Expected<> write_export(const profile::Profile& profile, profile::Metric metric, formats::LineWriter output);

}  // namespace clrscope::callchain

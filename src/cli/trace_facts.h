// What a trace took and left, and what its probes cost, in words and as JSON.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "cli/json.h"
#include "profile/profile.h"

namespace clrscope::cli {

// Of the selected processes together. Both are empty for sampled stacks.
std::vector<std::string> trace_summary(const profile::Profile& profile);
std::vector<std::string> trace_notes(const profile::Profile& profile);

// Labelled lines, for a traced process.
std::vector<std::pair<std::string, std::string>> trace_details(const profile::Process& process);
// Null for a sampled process.
Json trace_json(const profile::Process& process);

}  // namespace clrscope::cli

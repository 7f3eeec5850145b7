// What `info` says about a recording, as text and as JSON. docs/reports.md lists the keys.
#pragma once

#include <string>

#include "cli/terminal.h"
#include "profile/profile.h"

namespace clrscope::cli {

// `profile` holds the recording at `path`, or the periods in that folder.
std::string info_text(const profile::Profile& profile, const std::string& path, const Terminal& terminal);
std::string info_json(const profile::Profile& profile, const std::string& path);

}  // namespace clrscope::cli

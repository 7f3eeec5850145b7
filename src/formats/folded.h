// Folded stacks: `root;...;leaf VALUE` a line.
#pragma once

#include <string>
#include <string_view>

#include "base/file.h"
#include "formats/line_writer.h"
#include "profile/profile.h"

namespace clrscope::formats {

Expected<> write_folded(const profile::Profile& profile, profile::Metric metric, LineWriter output);

// `start` is what has been read from `file` already.
Expected<> add_folded(profile::Profile& profile, const std::string& path, std::string_view start, InputFile& file);

}  // namespace clrscope::formats

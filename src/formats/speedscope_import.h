// Adds a speedscope file to a Profile.
#pragma once

#include <string>
#include <string_view>

#include "base/file.h"
#include "profile/profile.h"

namespace clrscope::formats {

// Folded stacks can start with a brace or a bracket too, but not with what follows one in JSON.
bool starts_as_json(std::string_view start);

// `start` is what has been read from `file` already.
Expected<> add_speedscope(profile::Profile& profile, const std::string& path, std::string_view start, InputFile& file);

}  // namespace clrscope::formats

// The `hot` format: a folder with a list of hot functions and four call trees.
#pragma once

#include <string>
#include <vector>

#include "profile/profile.h"

namespace clrscope::formats {

// The paths that `write_hot` writes.
std::vector<std::string> hot_files(const std::string& folder);

// Makes the folder if it is missing. The counts are CPU samples, or looks at every thread for `wall` and `blocked`.
Expected<> write_hot(const profile::Profile& profile, profile::Metric chosen, const std::string& folder);

}  // namespace clrscope::formats

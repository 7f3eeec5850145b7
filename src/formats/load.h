// Reads input files of any format into one Profile.
#pragma once

#include <string>
#include <vector>

#include "base/file.h"
#include "profile/profile.h"

namespace clrscope::formats {

// A file's content decides its format. Damage part-way through a recording is left to Profile::intact.
Expected<profile::Profile> load_profile(const std::vector<std::string>& paths, const InputFile::OnRead& on_read = {});

// Puts in the place of each folder the recordings that it holds, in the order of their names.
Expected<std::vector<std::string>> with_folders_opened(const std::vector<std::string>& paths);

}  // namespace clrscope::formats

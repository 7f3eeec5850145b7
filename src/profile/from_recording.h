// Adds a recording file to a Profile.
#pragma once

#include <string>

#include "base/file.h"
#include "profile/profile.h"
#include "symbols/symbol_files.h"

namespace clrscope::profile {

// A file that is damaged part-way succeeds: what came before is added, and its Source tells of the damage.
// After a failure, `profile` is of no use. Many recordings are read faster if they share their `files`.
Expected<> add_recording(Profile& profile, const std::string& path, const InputFile::OnRead& on_read = {},
                         symbols::SymbolFiles* files = nullptr);

}  // namespace clrscope::profile

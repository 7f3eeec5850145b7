// The file that a command's first word names.
#pragma once

#include <unistd.h>

#include <filesystem>

#include "base/process.h"

namespace clrscope::target {

// As execvp finds it.
inline std::string found_on_path(const std::string& name) {
    if (name.find('/') != std::string::npos) return name;
    for (const std::string& folder : split(environment_variable("PATH"), ':')) {
        std::string path = std::filesystem::path(folder) / name;
        if (access(path.c_str(), X_OK) == 0) return path;
    }
    return name;
}

}  // namespace clrscope::target

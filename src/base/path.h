// Paths are UTF-8 text. On Windows, std::filesystem would take text to be in the locale's encoding.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clrscope {

std::filesystem::path path_of(std::string_view text);
std::string path_text(const std::filesystem::path& path);

// A link to one stays.
inline void remove_folder_if_empty(const std::filesystem::path& folder) {
    std::error_code is_not;
    if (std::filesystem::is_directory(std::filesystem::symlink_status(folder, is_not)))
        std::filesystem::remove(folder, is_not);
}

// As a word of a command, where it must not pass for an option.
inline std::string as_operand(const std::string& path) { return path.starts_with('-') ? "./" + path : path; }

}  // namespace clrscope

// Paths are UTF-8 text. On Windows, std::filesystem would take text to be in the locale's encoding.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clrscope {

std::filesystem::path path_of(std::string_view text);
std::string path_text(const std::filesystem::path& path);

}  // namespace clrscope

// Windows's paths are UTF-16.
#include "base/path.h"

#include "base/windows/wide.h"

namespace clrscope {

std::filesystem::path path_of(std::string_view text) { return wide_of(text); }
std::string path_text(const std::filesystem::path& path) { return utf8_of(path.native()); }

}  // namespace clrscope

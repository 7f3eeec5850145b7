// Linux's paths are bytes.
#include "base/path.h"

namespace clrscope {

std::filesystem::path path_of(std::string_view text) { return text; }
std::string path_text(const std::filesystem::path& path) { return path; }

}  // namespace clrscope

// Patterns in which `*` stands for any text and every other character for itself.
#pragma once

#include <string_view>

namespace clrscope {

bool glob_matches(std::string_view glob, std::string_view text);

}  // namespace clrscope

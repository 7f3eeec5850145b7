// Text as Windows takes and gives it. What is not valid becomes U+FFFD.
#pragma once

#include <string>
#include <string_view>

namespace clrscope {

std::wstring wide_of(std::string_view text);
std::string utf8_of(std::wstring_view text);

}  // namespace clrscope

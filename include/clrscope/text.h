// Between the runtime's UTF-16 and the library's UTF-8. What is not valid text becomes U+FFFD.
#pragma once

#include <string>
#include <string_view>

namespace clrscope {

std::string to_utf8(std::u16string_view text);
std::u16string to_utf16(std::string_view text);

}  // namespace clrscope

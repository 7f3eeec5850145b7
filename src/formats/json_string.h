// Names in JSON that is written line by line.
#pragma once

#include <string>

namespace clrscope::formats {

// In quotes, and in ASCII. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(const std::string& text);

}  // namespace clrscope::formats

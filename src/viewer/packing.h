// A page's content as bytes that web/content.js reads.
#pragma once

#include <string>
#include <string_view>

#include "viewer/content.h"

namespace clrscope::viewer {

// Numbers are LEB128, and a text or a list starts with its length. The whole is one zlib stream.
Expected<std::string> pack(const Content& content);

std::string base64(std::string_view bytes);

}  // namespace clrscope::viewer

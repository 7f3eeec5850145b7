// A page's content as bytes that web/content.js reads.
#pragma once

#include <string>

#include "viewer/content.h"

namespace clrscope::viewer {

// Numbers are LEB128, and a text or a list starts with its length. The whole is one zlib stream.
Expected<std::string> pack(const Content& content);

}  // namespace clrscope::viewer

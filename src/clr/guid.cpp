// A GUID as text.
#include "clrscope/guid.h"

#include <cstdio>

namespace clrscope {

std::string to_string(const Guid& guid) {
    const auto& tail = guid.data4;
    char text[40];
    std::snprintf(text, sizeof text, "%08x-%04x-%04x-%02x%02x-%02x%02x%02x%02x%02x%02x", guid.data1, guid.data2,
                  guid.data3, tail[0], tail[1], tail[2], tail[3], tail[4], tail[5], tail[6], tail[7]);
    return text;
}

}  // namespace clrscope

// Text as Windows takes and gives it.
#include "base/windows/wide.h"

#include <windows.h>

namespace clrscope {

std::wstring wide_of(std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, std::to_address(text.begin()), static_cast<int>(text.size()),
                                    wide.data(), static_cast<int>(wide.size())));
    return wide;
}

std::string utf8_of(std::wstring_view text) {
    std::string bytes(3 * text.size(), '\0');
    bytes.resize(WideCharToMultiByte(CP_UTF8, 0, std::to_address(text.begin()), static_cast<int>(text.size()),
                                     bytes.data(), static_cast<int>(bytes.size()), nullptr, nullptr));
    return bytes;
}

}  // namespace clrscope

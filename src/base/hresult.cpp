// A status code as text.
#include "clrscope/hresult.h"

#include <cstdio>

namespace clrscope {

std::string_view symbol_of(HResult code) {
    switch (code) {
#define CLRSCOPE_CASE(value, name, symbol) \
    case HResult::name: return symbol;
        CLRSCOPE_HRESULTS(CLRSCOPE_CASE)
#undef CLRSCOPE_CASE
    }
    return {};
}

std::string to_string(HResult code) {
    char number[16];
    std::snprintf(number, sizeof number, "0x%08X", static_cast<unsigned>(code));
    const std::string_view symbol = symbol_of(code);
    return symbol.empty() ? number : std::string(symbol) + " (" + number + ")";
}

}  // namespace clrscope

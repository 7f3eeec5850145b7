// UTF-8 and UTF-16 through the standard library's converter.
#include "clrscope/text.h"

#include <algorithm>
#include <locale>

namespace clrscope {
namespace {

// Deriving makes the destructor public, so that no locale has to own it.
struct Utf16Codec : std::codecvt<char16_t, char8_t, std::mbstate_t> {};

// .NET strings may hold half of a surrogate pair. The converter stops there, and the rest must not be lost.
template <class To, class From, class Convert>
To* transcode(const From* from, const From* from_end, To* to, To* to_end, std::basic_string_view<To> replacement,
              Convert convert) {
    const Utf16Codec codec;
    while (from != from_end) {
        std::mbstate_t state{};
        (codec.*convert)(state, from, from_end, from, to, to_end, to);
        if (from == from_end) break;
        to = std::copy(replacement.begin(), replacement.end(), to);
        ++from;
    }
    return to;
}

}  // namespace

std::string to_utf8(std::u16string_view text) {
    std::u8string bytes(text.size() * 3, u8'\0');
    char8_t* end = transcode<char8_t>(text.data(), text.data() + text.size(), bytes.data(), bytes.data() + bytes.size(),
                                      u8"\uFFFD", &Utf16Codec::out);
    return {bytes.data(), end};
}

std::u16string to_utf16(std::string_view text) {
    const std::u8string bytes(text.begin(), text.end());
    std::u16string units(bytes.size(), u'\0');
    char16_t* end = transcode<char16_t>(bytes.data(), bytes.data() + bytes.size(), units.data(),
                                        units.data() + units.size(), u"\uFFFD", &Utf16Codec::in);
    units.resize(end - units.data());
    return units;
}

}  // namespace clrscope

// Reads numbers and pieces from the front of untrusted bytes.
#include "metadata/cursor.h"

#include <array>

namespace clrscope::metadata {

Bytes Cursor::take(uint64_t size) {
    if (size > rest_.size()) {
        set_failed();
        return {};
    }
    const Bytes piece = rest_.first(size);
    rest_ = rest_.subspan(size);
    return piece;
}

uint64_t Cursor::number(size_t size) {
    uint64_t value = 0;
    unsigned shift = 0;
    for (const uint8_t byte : take(size)) value |= uint64_t{byte} << std::exchange(shift, shift + 8);
    return value;
}

uint32_t Cursor::compressed() {
    const uint8_t first = u8();
    if (first < 0x80) return first;
    if (first >= 0xe0) set_failed();
    const bool is_short = first < 0xc0;
    uint32_t value = first & (is_short ? 0x3f : 0x1f);
    for (const uint8_t byte : take(is_short ? 1 : 3)) value = value << 8 | byte;
    return failed_ ? 0 : value;
}

int32_t Cursor::compressed_signed() {
    const size_t before = rest_.size();
    const auto rotated = static_cast<int32_t>(compressed());
    const size_t size = before - rest_.size();
    const int32_t sign_bit = size == 1 ? 1 << 6 : size == 2 ? 1 << 13 : 1 << 28;
    return (rotated >> 1) - ((rotated & 1) != 0 ? sign_bit : 0);
}

std::string Cursor::guid() {
    const Bytes bytes = take(16);
    if (failed_) return {};
    // The first three groups are little-endian numbers.
    const std::string middle = hex_of(std::array{bytes[5], bytes[4]}) + '-' + hex_of(std::array{bytes[7], bytes[6]});
    return hex_word(Cursor(bytes).u32()) + '-' + middle + '-' + hex_of(bytes.subspan(8, 2)) + '-' +
           hex_of(bytes.subspan(10));
}

std::string hex_word(uint32_t number) {
    std::array<uint8_t, 4> bytes{};
    for (size_t index = bytes.size(); index-- > 0; number >>= 8) bytes[index] = static_cast<uint8_t>(number);
    return hex_of(bytes);
}

tl::unexpected<Failure> damaged(const std::string& what) {
    return fail("the assembly is damaged: " + what, "Build it again, or copy it again in binary mode.");
}

}  // namespace clrscope::metadata

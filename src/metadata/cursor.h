// Reads numbers and pieces from the front of untrusted bytes.
#pragma once

#include <cstdint>
#include <string>

#include "base/file.h"

namespace clrscope::metadata {

// A read past the end gives zeros and empty pieces from then on, so one check of `failed` serves a run of reads.
class Cursor {
public:
    explicit Cursor(Bytes bytes, uint64_t offset = 0) : rest_(bytes) { skip(offset); }

    Bytes take(uint64_t size);
    void skip(uint64_t size) { take(size); }
    // Little-endian, at any alignment.
    uint64_t number(size_t size);
    uint8_t u8() { return static_cast<uint8_t>(number(1)); }
    uint16_t u16() { return static_cast<uint16_t>(number(2)); }
    uint32_t u32() { return static_cast<uint32_t>(number(4)); }
    // ECMA-335 II.23.2.
    uint32_t compressed();
    int32_t compressed_signed();
    // In the usual text form: "01234567-89ab-cdef-0123-456789abcdef".
    std::string guid();

    Bytes rest() const { return rest_; }
    bool failed() const { return failed_; }
    void set_failed() {
        failed_ = true;
        rest_ = {};
    }

private:
    Bytes rest_;
    bool failed_ = false;
};

// Eight digits.
std::string hex_word(uint32_t number);

// The failure for any part of an assembly that cannot be read.
tl::unexpected<Failure> damaged(const std::string& what);

}  // namespace clrscope::metadata

// The fixed-size headers of a recording file and of its chunks.
#pragma once

#include <zlib.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "base/file.h"
#include "recording/limits.h"

namespace clrscope::recording {

static_assert(std::endian::native == std::endian::little, "headers are written as they lie in memory");

struct FileHeader {
    std::array<char, 8> magic{'C', 'L', 'R', 'S', 'C', 'O', 'P', 'E'};
    uint32_t version = format_version;
};

// The header has a checksum of its own so that a damaged size is not taken for a file that was cut short.
struct ChunkHeader {
    uint32_t process = 0;
    uint32_t stored_size = 0;
    uint32_t size = 0;
    uint32_t checksum = 0;

    uint32_t expected_checksum() const {
        return crc32(0, reinterpret_cast<const uint8_t*>(this), offsetof(ChunkHeader, checksum));
    }
};

template <class Header>
std::span<uint8_t> memory_of(Header& header) {
    return {reinterpret_cast<uint8_t*>(&header), sizeof header};
}

}  // namespace clrscope::recording

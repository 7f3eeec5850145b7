// The layout of a method body (ECMA-335 II.25.4), which decoding and encoding share.
#pragma once

#include <cstddef>
#include <cstdint>

#include "clrscope/il/opcodes.h"

namespace clrscope::il::format {

constexpr unsigned header_kind_mask = 0x3;
constexpr unsigned tiny_header = 0x2;
constexpr unsigned fat_header = 0x3;
constexpr unsigned more_sections = 0x8;
constexpr unsigned init_locals = 0x10;
constexpr unsigned fat_header_words = 3;
constexpr size_t largest_tiny_code = 63;
constexpr unsigned tiny_max_stack = 8;

constexpr unsigned exception_section = 0x1;
constexpr unsigned fat_section = 0x40;
constexpr size_t section_header_size = 4;

// The widths of a section's fields, in bytes.
struct SectionLayout {
    size_t section_size;
    size_t offset;  // and of a clause's kind
    size_t length;

    constexpr size_t clause_size() const { return 3 * offset + 2 * length + 4; }
};
constexpr SectionLayout small_layout{1, 2, 1};
constexpr SectionLayout fat_layout{3, 4, 4};

// The JIT's limit.
constexpr size_t most_regions = 65534;

constexpr unsigned two_byte_lead = 0xfe;

// For a switch, that of its count.
constexpr size_t operand_size(OperandKind kind) {
    switch (kind) {
        case OperandKind::none: return 0;
        case OperandKind::int8:
        case OperandKind::uint8:
        case OperandKind::short_target: return 1;
        case OperandKind::uint16: return 2;
        case OperandKind::int64:
        case OperandKind::float64: return 8;
        default: return 4;
    }
}

}  // namespace clrscope::il::format

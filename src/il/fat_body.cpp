// A body in parts, as a dynamic method has it, and the same behind a fat header.
#include "il/fat_body.h"

#include <algorithm>
#include <cstring>

#include "il/format.h"

namespace clrscope::il {
namespace {

struct FatHeader {
    uint16_t flags_and_size;
    uint16_t max_stack;
    uint32_t code_size;
    uint32_t locals;
};

size_t end_of_code(size_t code_size) { return (sizeof(FatHeader) + code_size + 3) / 4 * 4; }

}  // namespace

std::vector<uint8_t> with_fat_header(const BodyParts& parts) {
    const unsigned flags = format::fat_header | format::fat_header_words << 12 |
                           (parts.exception_section.empty() ? 0 : format::more_sections);
    const FatHeader header{static_cast<uint16_t>(flags), parts.max_stack, static_cast<uint32_t>(parts.code.size()), 0};
    std::vector<uint8_t> bytes(end_of_code(parts.code.size()));
    std::memcpy(bytes.data(), &header, sizeof header);
    std::ranges::copy(parts.code, bytes.begin() + sizeof header);
    bytes.insert(bytes.end(), parts.exception_section.begin(), parts.exception_section.end());
    return bytes;
}

BodyParts parts_of_fat(Blob body) {
    FatHeader header{};
    std::memcpy(&header, body.data(), sizeof header);
    return {body.subspan(sizeof header, header.code_size), body.subspan(end_of_code(header.code_size)),
            header.max_stack};
}

std::vector<uint8_t> exception_section_of(Blob fat_clauses) {
    if (fat_clauses.empty()) return {};
    std::vector<uint8_t> section(format::section_header_size + fat_clauses.size());
    const uint32_t head = format::exception_section | format::fat_section | static_cast<uint32_t>(section.size()) << 8;
    std::memcpy(section.data(), &head, sizeof head);
    std::ranges::copy(fat_clauses, section.begin() + sizeof head);
    return section;
}

}  // namespace clrscope::il

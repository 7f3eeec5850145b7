// A body in parts, as a dynamic method has it, and the same behind a fat header, as the codec wants it.
#pragma once

#include <cstdint>
#include <vector>

#include "clrscope/ids.h"

namespace clrscope::il {

struct BodyParts {
    Blob code;
    Blob exception_section;
    uint16_t max_stack = 0;
};

std::vector<uint8_t> with_fat_header(const BodyParts& parts);
// `body` has a fat header, as every body with a region has.
BodyParts parts_of_fat(Blob body);

// Empty without clauses.
std::vector<uint8_t> exception_section_of(Blob fat_clauses);

}  // namespace clrscope::il

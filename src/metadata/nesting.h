// A type together with the types that it is nested in.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "metadata/name_source.h"

namespace clrscope::metadata {

struct Nesting {
    struct Level {
        uint32_t token = 0;
        std::string name;
    };

    std::string name_space;
    std::vector<Level> levels;  // outermost first, and never empty
};

// For a TypeDef or a TypeRef. It is refused past 64 levels, which also ends a cycle.
Expected<Nesting> nesting_of(const NameSource& source, uint32_t type);

}  // namespace clrscope::metadata

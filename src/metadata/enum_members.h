// The names of an enum's values.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "metadata/table_names.h"

namespace clrscope::metadata {

struct EnumMembers {
    static EnumMembers of(const TableNames& names, uint32_t type_def);

    // "Red", or for [Flags] "Read | Write". `bits` are not sign-extended.
    std::optional<std::string> name_of(uint64_t bits) const;

    std::map<uint64_t, std::string> by_value;  // the first name of each
    bool are_flags = false;

    auto operator<=>(const EnumMembers&) const = default;
};

}  // namespace clrscope::metadata

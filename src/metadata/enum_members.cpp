// The names of an enum's values.
#include "metadata/enum_members.h"

#include <algorithm>
#include <ranges>

#include "metadata/cursor.h"

namespace clrscope::metadata {

EnumMembers EnumMembers::of(const TableNames& names, uint32_t type_def) {
    const Tables& tables = names.tables();
    EnumMembers members{.are_flags = names.custom_attribute(type_def, "System.FlagsAttribute").has_value()};
    for (const uint32_t field : tables.listed_rows(columns::type_def_fields, row_of(type_def))) {
        for (const uint32_t constant :
             tables.rows_referring_to(columns::constant_parent, token_of(Table::field, field))) {
            const Bytes value = tables.blob(columns::constant_value, constant).value_or(Bytes());
            members.by_value.emplace(Cursor(value).number(std::min<size_t>(value.size(), 8)),
                                     tables.string(columns::field_name, field).value_or(""));
        }
    }
    return members;
}

std::optional<std::string> EnumMembers::name_of(uint64_t bits) const {
    if (const auto exact = by_value.find(bits); exact != by_value.end()) return exact->second;
    if (!are_flags || bits == 0) return std::nullopt;
    // The largest first, as Enum.ToString does, so that a name for several flags is used.
    std::string text;
    for (const auto& [flags, name] : std::views::reverse(by_value)) {
        if (flags == 0 || (bits & flags) != flags) continue;
        bits &= ~flags;
        text.insert(0, text.empty() ? name : name + " | ");
    }
    return bits == 0 ? std::optional(text) : std::nullopt;
}

}  // namespace clrscope::metadata

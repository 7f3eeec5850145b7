// Finds a type in an assembly by its name.
#include "metadata/type_lookup.h"

#include <algorithm>

#include "metadata/describe.h"

namespace clrscope::metadata {
namespace {

std::optional<std::string> name_of_assembly_ref(const Tables& tables, uint32_t token) {
    if (!tables.has(Table::assembly_ref, token)) return std::nullopt;
    return std::string(tables.string(columns::assembly_ref_name, row_of(token)).value_or(""));
}

}  // namespace

std::optional<uint32_t> find_type_def(const TableNames& names, const Nesting& type) {
    for (uint32_t row = 1; row <= names.tables().row_count(Table::type_def); ++row) {
        if (names.tables().string(columns::type_def_name, row) != type.levels.back().name) continue;
        const auto found = nesting_of(names, token_of(Table::type_def, row));
        if (found && found->name_space == type.name_space &&
            std::ranges::equal(found->levels, type.levels, {}, &Nesting::Level::name, &Nesting::Level::name))
            return token_of(Table::type_def, row);
    }
    return std::nullopt;
}

std::optional<uint32_t> move_next_of(const TableNames& names, uint32_t method) {
    if (!is_async(names, method) && !is_iterator(names, method)) return std::nullopt;
    const Tables& tables = names.tables();
    const uint32_t owner = names.method_def(method).value_or(MethodEntry{}).owner;
    for (uint32_t row = 1; row <= tables.row_count(Table::nested_class); ++row) {
        if (tables.token(columns::nested_enclosing, row) != owner) continue;
        for (const uint32_t step : names.methods_named(tables.token(columns::nested_type, row), "MoveNext")) {
            if (source_of_move_next(names, step) == method) return step;
        }
    }
    return std::nullopt;
}

// A nested type goes where its outermost type does.
std::optional<std::string> forwarding_target(const Tables& tables, const Nesting& type) {
    for (uint32_t row = 1; row <= tables.row_count(Table::exported_type); ++row) {
        if (tables.string(columns::exported_type_name, row) != type.levels.front().name ||
            tables.string(columns::exported_type_namespace, row) != type.name_space)
            continue;
        if (auto name = name_of_assembly_ref(tables, tables.token(columns::exported_type_home, row))) return name;
    }
    return std::nullopt;
}

std::optional<std::string> referenced_assembly(const Tables& tables, const Nesting& type) {
    return name_of_assembly_ref(tables, tables.token(columns::type_ref_scope, row_of(type.levels.front().token)));
}

}  // namespace clrscope::metadata

// Fuzzes the metadata tables, signatures and all that names are made from.
#include <algorithm>

#include "metadata/describe.h"
#include "metadata/display_name.h"
#include "metadata/enum_members.h"
#include "metadata/type_lookup.h"

namespace clrscope::metadata {
namespace {

// More rows take more time, and reach no other code.
constexpr uint32_t most_rows_tried = 64;

template <class Visit>
void for_first_rows(const Tables& tables, Table table, Visit visit) {
    for (uint32_t row = 1; row <= std::min(tables.row_count(table), most_rows_tried); ++row)
        visit(token_of(table, row));
}

void read_all(const Tables& tables) {
    const TableNames names(tables);
    tables.assembly_name();
    tables.mvid();
    tables.pdb_id();
    for_first_rows(tables, Table::method_def, [&](uint32_t token) {
        move_next_of(names, token);
        const auto method = describe_method(names, token);
        if (!method) return;
        display_name(*method);
        glob_name(*method);
        type_display_name(*method);
    });
    for_first_rows(tables, Table::type_def, [&](uint32_t token) {
        metadata_type_name(names, token);
        names.is_value_type(token);
        EnumMembers::of(names, token).name_of(3);
    });
    for_first_rows(tables, Table::type_ref, [&](uint32_t token) {
        const auto type = nesting_of(names, token);
        if (!type) return;
        find_type_def(names, *type);
        forwarding_target(tables, *type);
        referenced_assembly(tables, *type);
    });
}

}  // namespace
}  // namespace clrscope::metadata

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    if (const auto tables = clrscope::metadata::Tables::parse({data, size})) clrscope::metadata::read_all(*tables);
    return 0;
}

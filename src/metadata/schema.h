// The columns of every metadata table (ECMA-335 II.22), and how indexes are coded in them (II.24.2.6).
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "metadata/token.h"

namespace clrscope::metadata {

constexpr size_t assembly_table_count = static_cast<size_t>(Table::generic_param_constraint) + 1;
constexpr size_t table_count = static_cast<size_t>(Table::import_scope) + 1;
constexpr size_t most_columns = 9;

struct ColumnType {
    enum class Kind : uint8_t { u16, u32, string, guid, blob, index, list };

    Kind kind = Kind::u16;
    // An index is into one of these, chosen by its low bits. A list starts a run of rows of the only one.
    std::span<const Table> targets;

    unsigned tag_bits() const;
};

std::span<const ColumnType> columns_of(Table table);

// In unoptimised metadata, lists go through a table of row numbers, which comes just before the table that they list.
constexpr Table pointer_table_of(Table listed) { return static_cast<Table>(static_cast<uint8_t>(listed) - 1); }

struct Column {
    Table table;
    uint8_t position;
};

// Those that clrscope reads.
namespace columns {
constexpr Column module_name{Table::module, 1};
constexpr Column module_mvid{Table::module, 2};
constexpr Column type_ref_scope{Table::type_ref, 0};
constexpr Column type_ref_name{Table::type_ref, 1};
constexpr Column type_ref_namespace{Table::type_ref, 2};
constexpr Column type_def_name{Table::type_def, 1};
constexpr Column type_def_namespace{Table::type_def, 2};
constexpr Column type_def_extends{Table::type_def, 3};
constexpr Column type_def_fields{Table::type_def, 4};
constexpr Column type_def_methods{Table::type_def, 5};
constexpr Column field_name{Table::field, 1};
constexpr Column field_signature{Table::field, 2};
constexpr Column method_rva{Table::method_def, 0};
constexpr Column method_impl_flags{Table::method_def, 1};
constexpr Column method_flags{Table::method_def, 2};
constexpr Column method_name{Table::method_def, 3};
constexpr Column method_signature{Table::method_def, 4};
constexpr Column method_params{Table::method_def, 5};
constexpr Column param_flags{Table::param, 0};
constexpr Column param_sequence{Table::param, 1};
constexpr Column param_name{Table::param, 2};
constexpr Column member_ref_parent{Table::member_ref, 0};
constexpr Column member_ref_name{Table::member_ref, 1};
constexpr Column constant_parent{Table::constant, 1};
constexpr Column constant_value{Table::constant, 2};
constexpr Column attribute_parent{Table::custom_attribute, 0};
constexpr Column attribute_constructor{Table::custom_attribute, 1};
constexpr Column attribute_value{Table::custom_attribute, 2};
constexpr Column stand_alone_signature{Table::stand_alone_sig, 0};
constexpr Column type_spec_signature{Table::type_spec, 0};
constexpr Column assembly_name{Table::assembly, 7};
constexpr Column assembly_ref_name{Table::assembly_ref, 6};
constexpr Column exported_type_name{Table::exported_type, 2};
constexpr Column exported_type_namespace{Table::exported_type, 3};
constexpr Column exported_type_home{Table::exported_type, 4};
constexpr Column nested_type{Table::nested_class, 0};
constexpr Column nested_enclosing{Table::nested_class, 1};
constexpr Column generic_param_number{Table::generic_param, 0};
constexpr Column generic_param_owner{Table::generic_param, 2};
constexpr Column generic_param_name{Table::generic_param, 3};
constexpr Column method_spec_method{Table::method_spec, 0};
constexpr Column document_name{Table::document, 0};
constexpr Column method_document{Table::method_debug_information, 0};
constexpr Column method_sequence_points{Table::method_debug_information, 1};
constexpr Column local_scope_method{Table::local_scope, 0};
constexpr Column local_scope_variables{Table::local_scope, 2};
constexpr Column local_variable_flags{Table::local_variable, 0};
constexpr Column local_variable_number{Table::local_variable, 1};
constexpr Column local_variable_name{Table::local_variable, 2};
}  // namespace columns

}  // namespace clrscope::metadata

// Metadata tokens: a table's number in the top byte, and a row, counted from 1, below it.
#pragma once

#include <cstdint>

namespace clrscope::metadata {

// ECMA-335 II.22, with the tables that only unoptimised (`#-`) metadata has.
enum class Table : uint8_t {
    module = 0x00,
    type_ref,
    type_def,
    field_ptr,
    field,
    method_ptr,
    method_def,
    param_ptr,
    param,
    interface_impl,
    member_ref,
    constant,
    custom_attribute,
    field_marshal,
    decl_security,
    class_layout,
    field_layout = 0x10,
    stand_alone_sig,
    event_map,
    event_ptr,
    event,
    property_map,
    property_ptr,
    property,
    method_semantics,
    method_impl,
    module_ref,
    type_spec,
    impl_map,
    field_rva,
    enc_log,
    enc_map,
    assembly = 0x20,
    assembly_processor,
    assembly_os,
    assembly_ref,
    assembly_ref_processor,
    assembly_ref_os,
    file,
    exported_type,
    manifest_resource,
    nested_class,
    generic_param,
    method_spec,
    generic_param_constraint,
    // Those of a portable PDB.
    document = 0x30,
    method_debug_information,
    local_scope,
    local_variable,
    local_constant,
    import_scope,
};

constexpr Table table_of(uint32_t token) { return static_cast<Table>(token >> 24); }
constexpr uint32_t row_of(uint32_t token) { return token & 0xffffff; }
constexpr uint32_t token_of(Table table, uint32_t row) { return static_cast<uint32_t>(table) << 24 | row; }

}  // namespace clrscope::metadata

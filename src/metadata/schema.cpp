// The columns of every metadata table (ECMA-335 II.22), and how indexes are coded in them (II.24.2.6).
#include "metadata/schema.h"

#include <array>
#include <bit>

namespace clrscope::metadata {
namespace schema {
namespace {

using enum Table;
using Kind = ColumnType::Kind;

template <Table... Targets>
constexpr std::array<Table, sizeof...(Targets)> targets{Targets...};

template <Table... Targets>
constexpr ColumnType index{Kind::index, targets<Targets...>};
template <Table Target>
constexpr ColumnType list{Kind::list, targets<Target>};

constexpr ColumnType u16{Kind::u16};
constexpr ColumnType u32{Kind::u32};
constexpr ColumnType string{Kind::string};
constexpr ColumnType guid{Kind::guid};
constexpr ColumnType blob{Kind::blob};

// For tags that the standard leaves unused. It is past every table, so it has no rows.
constexpr auto unused = static_cast<Table>(0xff);

constexpr auto type_def_or_ref = index<type_def, type_ref, type_spec>;
constexpr auto has_constant = index<field, param, property>;
constexpr auto has_attribute =
    index<method_def, field, type_ref, type_def, param, interface_impl, member_ref, module, decl_security, property,
          event, stand_alone_sig, module_ref, type_spec, assembly, assembly_ref, file, exported_type, manifest_resource,
          generic_param, generic_param_constraint, method_spec>;
constexpr auto has_marshal = index<field, param>;
constexpr auto has_security = index<type_def, method_def, assembly>;
constexpr auto member_ref_parent = index<type_def, type_ref, module_ref, method_def, type_spec>;
constexpr auto has_semantics = index<event, property>;
constexpr auto method_def_or_ref = index<method_def, member_ref>;
constexpr auto member_forwarded = index<field, method_def>;
constexpr auto implementation = index<file, assembly_ref, exported_type>;
constexpr auto attribute_type = index<unused, unused, method_def, member_ref, unused>;
constexpr auto resolution_scope = index<module, module_ref, assembly_ref, type_ref>;
constexpr auto type_or_method_def = index<type_def, method_def>;

struct Row {
    std::array<ColumnType, most_columns> types{};
    size_t count = 0;
};

constexpr auto rows = [] {
    std::array<Row, table_count> all{};
    const auto define = [&](Table table, auto... types) {
        all[static_cast<size_t>(table)] = {{types...}, sizeof...(types)};
    };
    define(module, u16, string, guid, guid, guid);
    define(type_ref, resolution_scope, string, string);
    define(type_def, u32, string, string, type_def_or_ref, list<field>, list<method_def>);
    define(field_ptr, index<field>);
    define(field, u16, string, blob);
    define(method_ptr, index<method_def>);
    define(method_def, u32, u16, u16, string, blob, list<param>);
    define(param_ptr, index<param>);
    define(param, u16, u16, string);
    define(interface_impl, index<type_def>, type_def_or_ref);
    define(member_ref, member_ref_parent, string, blob);
    define(constant, u16, has_constant, blob);
    define(custom_attribute, has_attribute, attribute_type, blob);
    define(field_marshal, has_marshal, blob);
    define(decl_security, u16, has_security, blob);
    define(class_layout, u16, u32, index<type_def>);
    define(field_layout, u32, index<field>);
    define(stand_alone_sig, blob);
    define(event_map, index<type_def>, list<event>);
    define(event_ptr, index<event>);
    define(event, u16, string, type_def_or_ref);
    define(property_map, index<type_def>, list<property>);
    define(property_ptr, index<property>);
    define(property, u16, string, blob);
    define(method_semantics, u16, index<method_def>, has_semantics);
    define(method_impl, index<type_def>, method_def_or_ref, method_def_or_ref);
    define(module_ref, string);
    define(type_spec, blob);
    define(impl_map, u16, member_forwarded, string, index<module_ref>);
    define(field_rva, u32, index<field>);
    define(enc_log, u32, u32);
    define(enc_map, u32);
    define(assembly, u32, u16, u16, u16, u16, u32, blob, string, string);
    define(assembly_processor, u32);
    define(assembly_os, u32, u32, u32);
    define(assembly_ref, u16, u16, u16, u16, u32, blob, string, string, blob);
    define(assembly_ref_processor, u32, index<assembly_ref>);
    define(assembly_ref_os, u32, u32, u32, index<assembly_ref>);
    define(file, u32, string, blob);
    define(exported_type, u32, u32, string, string, implementation);
    define(manifest_resource, u32, u32, string, implementation);
    define(nested_class, index<type_def>, index<type_def>);
    define(generic_param, u16, u16, type_or_method_def, string);
    define(method_spec, method_def_or_ref, blob);
    define(generic_param_constraint, index<generic_param>, type_def_or_ref);
    define(document, blob, guid, blob, guid);
    define(method_debug_information, index<document>, blob);
    // A PDB's lists have no table of pointers.
    define(local_scope, index<method_def>, index<import_scope>, index<local_variable>, index<local_constant>, u32, u32);
    define(local_variable, u16, u16, string);
    define(local_constant, string, blob);
    define(import_scope, index<import_scope>, blob);
    return all;
}();

}  // namespace
}  // namespace schema

unsigned ColumnType::tag_bits() const { return targets.empty() ? 0 : std::bit_width(targets.size() - 1); }

std::span<const ColumnType> columns_of(Table table) {
    const auto& row = schema::rows[static_cast<size_t>(table)];
    return std::span(row.types).first(row.count);
}

}  // namespace clrscope::metadata

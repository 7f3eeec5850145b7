// Walks a module from its lists to its rows, and asks for each named row again by its name.
#include "metadata_rows.h"

#include <clrscope/metadata_assembly_import.h>

#include <bit>

namespace clrscope::tests {
namespace {

Json cell(Token token) { return token.is_nil() ? Json() : Json(token.value()); }

Json cell(Blob blob) {
    std::string digits;
    for (const std::uint8_t byte : blob) digits += {"0123456789ABCDEF"[byte >> 4], "0123456789ABCDEF"[byte & 15]};
    return digits;
}

Json cell(AssemblyVersion version) { return {version.major, version.minor, version.build, version.revision}; }

Json cell(const std::optional<MethodDefToken>& method) { return method ? Json(*method) : Json(); }

Json cell(const std::optional<Constant>& constant) {
    if (!constant) return {};
    const std::array names{"NullReference", "Boolean", "Char",  "SByte",  "Byte",   "Int16",  "UInt16",
                           "Int32",         "UInt32",  "Int64", "UInt64", "Single", "Double", "String"};
    const auto exact = []<class T>(const T& value) -> Json {
        if constexpr (std::is_floating_point_v<T>) return std::bit_cast<std::int64_t>(double{value});
        return value;
    };
    return Json::array({names.at(constant->index()), std::visit(exact, *constant)});
}

Json cell(const ClassLayoutProps& layout) {
    Json offsets = Json::array();
    for (const auto& [field, offset] : layout.fields) offsets.push_back({field, offset ? Json(*offset) : Json()});
    return {{"pack", layout.pack_size}, {"size", layout.class_size}, {"offsets", offsets}};
}

Json cell(const PinvokeProps& map) { return {map.attributes, map.import_name, map.library}; }
Json cell(const RvaProps& props) { return {props.rva, props.impl_attributes}; }

template <class T>
Json cell_if_found(const Result<T>& result) {
    return result.error() == HResult::record_not_found ? Json() : cell(result.value());
}

class RowReader {
public:
    explicit RowReader(const MetaDataImport& importer) : in_(importer) {
        read_module();
        read_type(TypeDefToken{0x02000001});
        for (const TypeDefToken type : *in_.enum_type_defs()) read_type(type);
        read_references();
        read_manifest(*in_.as<MetaDataAssemblyImport>());
        read_attributes();
    }

    Json rows = Json::object();

private:
    Json& row(Token token) { return rows[std::to_string(token.value())]; }

    void read_module() {
        const ScopeProps scope = *in_.get_scope_props();
        row(*in_.get_module_from_scope()) = {
            {"name", scope.name}, {"mvid", scope.mvid}, {"version", *in_.get_version_string()}};
        for (const StringToken text : *in_.enum_user_strings()) row(text) = *in_.get_user_string(text);
        for (const SignatureToken token : *in_.enum_signatures()) row(token) = cell(*in_.get_sig_from_token(token));
    }

    void read_type(TypeDefToken type) {
        const TypeDefProps props = *in_.get_type_def_props(type);
        const Token enclosing = in_.get_nested_class_props(type).value_or({});
        Json overrides = Json::array();
        for (const auto& [body, declaration] : *in_.enum_method_impls(type)) overrides.push_back({body, declaration});
        row(type) = {{"name", props.name},
                     {"short_name", *in_.get_name_from_token(type)},
                     {"flags", props.attributes},
                     {"extends", cell(props.extends)},
                     {"enclosing", cell(enclosing)},
                     {"found", cell_if_found(in_.find_type_def_by_name(props.name, enclosing))},
                     {"layout", cell_if_found(in_.get_class_layout(type))},
                     {"members", *in_.enum_members(type)},
                     {"overrides", overrides},
                     {"generic", read_generic_params(type)},
                     {"permissions", *in_.enum_permission_sets(type)},
                     {"attributes", *in_.enum_custom_attributes(type)}};
        for (const InterfaceImplToken token : *in_.enum_interface_impls(type)) {
            const InterfaceImplProps implemented = *in_.get_interface_impl_props(token);
            row(token) = {{"type", implemented.type}, {"interface", implemented.interface_type}};
        }
        for (const MethodDefToken method : *in_.enum_methods(type)) read_method(method);
        for (const FieldDefToken field : *in_.enum_fields(type)) read_field(field);
        for (const PropertyToken property : *in_.enum_properties(type)) read_property(property);
        for (const EventToken event : *in_.enum_events(type)) read_event(event);
        read_member_refs(type);
    }

    Json method_columns(const MethodProps& props) {
        return {cell(props.type),      props.name, props.attributes,
                cell(props.signature), props.rva,  props.impl_attributes};
    }

    Json field_columns(const FieldProps& props) {
        return {cell(props.type), props.name, props.attributes, cell(props.signature), cell(props.constant)};
    }

    void read_method(MethodDefToken method) {
        const MethodProps props = *in_.get_method_props(method);
        Json roles = Json::array();
        for (const Token owner : *in_.enum_method_semantics(method)) {
            if (!owner.is_nil()) roles.push_back({owner, *in_.get_method_semantics(method, owner)});
        }
        std::sort(roles.begin(), roles.end());
        row(method) = {{"props", method_columns(props)},
                       {"as_member", method_columns(std::get<MethodProps>(*in_.get_member_props(method)))},
                       {"found", *in_.find_method(props.type, props.name, props.signature)},
                       {"found_as_member", *in_.find_member(props.type, props.name, props.signature)},
                       {"namesakes", *in_.enum_methods_with_name(props.type, props.name)},
                       {"is_global", *in_.is_global(method)},
                       {"rva", cell(*in_.get_rva(method))},
                       {"pinvoke", cell_if_found(in_.get_pinvoke_map(method))},
                       {"roles", roles},
                       {"generic", read_generic_params(method)},
                       {"instantiations", *in_.enum_method_specs(method)}};
        for (const ParamDefToken token : *in_.enum_params(method)) {
            const ParamProps parameter = *in_.get_param_props(token);
            row(token) = {{"method", parameter.method},
                          {"sequence", parameter.sequence},
                          {"name", parameter.name},
                          {"flags", parameter.attributes},
                          {"constant", cell(parameter.constant)},
                          {"marshal", cell_if_found(in_.get_field_marshal(token))},
                          {"found", *in_.get_param_for_method_index(method, parameter.sequence)}};
        }
        read_member_refs(method);
    }

    void read_field(FieldDefToken field) {
        const FieldProps props = *in_.get_field_props(field);
        row(field) = {{"props", field_columns(props)},
                      {"as_member", field_columns(std::get<FieldProps>(*in_.get_member_props(field)))},
                      {"found", *in_.find_field(props.type, props.name, props.signature)},
                      {"found_as_member", *in_.find_member(props.type, props.name, props.signature)},
                      {"namesakes", *in_.enum_fields_with_name(props.type, props.name)},
                      {"member_namesakes", *in_.enum_members_with_name(props.type, props.name)},
                      {"rva", cell_if_found(in_.get_rva(field))},
                      {"marshal", cell_if_found(in_.get_field_marshal(field))}};
    }

    void read_property(PropertyToken property) {
        const PropertyProps props = *in_.get_property_props(property);
        row(property) = {{"type", props.type},
                         {"name", props.name},
                         {"flags", props.attributes},
                         {"signature", cell(props.signature)},
                         {"constant", cell(props.constant)},
                         {"accessors", {cell(props.accessors.getter), cell(props.accessors.setter)}},
                         {"others", props.accessors.others}};
    }

    void read_event(EventToken event) {
        const EventProps props = *in_.get_event_props(event);
        const EventAccessors& accessors = props.accessors;
        row(event) = {{"type", props.type},
                      {"name", props.name},
                      {"flags", props.attributes},
                      {"event_type", props.event_type},
                      {"accessors", {cell(accessors.add_on), cell(accessors.remove_on), cell(accessors.fire)}},
                      {"others", accessors.others}};
    }

    Json read_generic_params(Token owner) {
        auto parameters = *in_.enum_generic_params(owner);
        for (const GenericParamToken token : parameters) {
            const GenericParamProps props = *in_.get_generic_param_props(token);
            row(token) = {
                {"owner", props.owner}, {"index", props.index}, {"name", props.name}, {"flags", props.attributes}};
            for (const GenericParamConstraintToken constraint : *in_.enum_generic_param_constraints(token)) {
                const auto [parameter, type] = *in_.get_generic_param_constraint_props(constraint);
                row(constraint) = {{"parameter", parameter}, {"type", type}};
            }
        }
        return parameters;
    }

    void read_member_refs(Token parent) {
        for (const MemberRefToken token : *in_.enum_member_refs(parent)) {
            const MemberRefProps props = *in_.get_member_ref_props(token);
            row(token) = {{"parent", props.parent},
                          {"name", props.name},
                          {"signature", cell(props.signature)},
                          {"found", *in_.find_member_ref(parent, props.name, props.signature)}};
        }
    }

    void read_references() {
        for (const TypeRefToken type : *in_.enum_type_refs()) {
            const auto [scope, name] = *in_.get_type_ref_props(type);
            row(type) = {{"scope", scope}, {"name", name}, {"found", *in_.find_type_ref(scope, name)}};
            read_member_refs(type);
        }
        for (const TypeSpecToken type : *in_.enum_type_specs()) {
            row(type) = cell(*in_.get_type_spec_from_token(type));
            read_member_refs(type);
        }
        for (const ModuleRefToken module : *in_.enum_module_refs()) row(module) = *in_.get_module_ref_props(module);
        for (const MethodSpecToken token : *in_.enum_method_specs()) {
            const MethodSpecProps props = *in_.get_method_spec_props(token);
            row(token) = {{"method", props.method}, {"signature", cell(props.instantiation)}};
        }
    }

    void read_attributes() {
        for (const CustomAttributeToken token : *in_.enum_custom_attributes()) {
            const CustomAttributeProps props = *in_.get_custom_attribute_props(token);
            row(token) = {{"owner", props.owner}, {"constructor", props.constructor}, {"value", cell(props.value)}};
        }
        for (const PermissionToken token : *in_.enum_permission_sets()) {
            const PermissionSetProps props = *in_.get_permission_set_props(token);
            row(token) = {{"action", props.action}, {"value", cell(props.permission)}};
        }
    }

    void read_manifest(const MetaDataAssemblyImport& manifest) {
        const AssemblyToken self = *manifest.get_assembly_from_scope();
        const AssemblyProps assembly = *manifest.get_assembly_props(self);
        row(self) = {{"name", assembly.name},           {"version", cell(assembly.version)},
                     {"culture", assembly.culture},     {"key", cell(assembly.public_key)},
                     {"hash", assembly.hash_algorithm}, {"flags", assembly.flags}};
        for (const AssemblyRefToken token : *manifest.enum_assembly_refs()) {
            const AssemblyRefProps props = *manifest.get_assembly_ref_props(token);
            row(token) = {{"name", props.name},       {"version", cell(props.version)},
                          {"culture", props.culture}, {"key", cell(props.public_key_or_token)},
                          {"hash", cell(props.hash)}, {"flags", props.flags}};
        }
        for (const FileToken token : *manifest.enum_files()) {
            const FileProps props = *manifest.get_file_props(token);
            row(token) = {{"name", props.name}, {"hash", cell(props.hash)}, {"flags", props.flags}};
        }
        for (const ExportedTypeToken token : *manifest.enum_exported_types()) {
            const ExportedTypeProps props = *manifest.get_exported_type_props(token);
            const auto enclosing = props.implementation.as<ExportedTypeToken>().value_or(ExportedTypeToken{});
            row(token) = {{"name", props.name},
                          {"home", props.implementation},
                          {"hint", props.type_hint},
                          {"flags", props.attributes},
                          {"found", *manifest.find_exported_type_by_name(props.name, enclosing)}};
        }
        for (const ManifestResourceToken token : *manifest.enum_manifest_resources()) {
            const ManifestResourceProps props = *manifest.get_manifest_resource_props(token);
            row(token) = {{"name", props.name},
                          {"home", cell(props.implementation)},
                          {"offset", props.offset},
                          {"flags", props.flags},
                          {"found", *manifest.find_manifest_resource_by_name(props.name)}};
        }
    }

    const MetaDataImport& in_;
};

}  // namespace

Json metadata_rows(const MetaDataImport& importer) { return RowReader(importer).rows; }

MetaDataImport metadata_of(const Runtime& runtime, std::string_view file_name) {
    for (const ModuleId module : *runtime.enum_modules()) {
        if (runtime.get_module_info2(module)->name.ends_with("/" + std::string(file_name))) {
            return *runtime.get_module_meta_data(module);
        }
    }
    throw std::invalid_argument("not loaded: " + std::string(file_name));
}

}  // namespace clrscope::tests

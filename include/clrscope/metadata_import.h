// Reads a loaded module's metadata through IMetaDataImport and IMetaDataImport2.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clrscope/metadata_enum.h"
#include "clrscope/metadata_props.h"
#include "clrscope/metadata_scope.h"

namespace clrscope {

namespace com {
struct IMetaDataImport2;
}

struct ResolvedTypeRef;

// Blobs point into the module's metadata: use them while this object lives, and copy what you keep.
// What is looked for and absent fails with HResult::record_not_found, unless the result is an optional or a list.
class MetaDataImport : public MetaDataScope<com::IMetaDataImport2> {
public:
    using MetaDataScope::MetaDataScope;
    static const Guid& iid();
    static constexpr OpenFlags open_flags = OpenFlags::read;

    // The module.
    Result<ScopeProps> get_scope_props() const;
    Result<ModuleToken> get_module_from_scope() const;
    Result<std::string> get_version_string() const;
    // Empty for metadata that the runtime did not open from a file, which is that of every loaded module.
    Result<std::optional<PeKind>> get_pe_kind() const;
    Result<std::vector<ModuleRefToken>> enum_module_refs() const;
    Result<std::string> get_module_ref_props(ModuleRefToken module) const;
    Result<std::vector<StringToken>> enum_user_strings() const;
    Result<std::string> get_user_string(StringToken text) const;
    Result<std::vector<SignatureToken>> enum_signatures() const;
    Result<Blob> get_sig_from_token(SignatureToken signature) const;
    // The convention that the CallConv... modifiers of a method's signature name.
    Result<PinvokeAttributes> get_native_call_conv_from_sig(Blob signature) const;

    // Any token.
    bool is_valid_token(Token token) const;
    // Whether it is the type <Module> or one of its members.
    Result<bool> is_global(Token token) const;
    // A type's name comes without its namespace.
    Result<std::string> get_name_from_token(Token token) const;

    // Types. The list leaves out <Module>.
    Result<std::vector<TypeDefToken>> enum_type_defs() const;
    Result<TypeDefToken> find_type_def_by_name(std::string_view name, Token enclosing = {}) const;
    Result<TypeDefProps> get_type_def_props(TypeDefToken type) const;
    // The enclosing type. Fails with HResult::record_not_found for a type that is not nested.
    Result<TypeDefToken> get_nested_class_props(TypeDefToken type) const;
    Result<ClassLayoutProps> get_class_layout(TypeDefToken type) const;
    Result<std::vector<InterfaceImplToken>> enum_interface_impls(TypeDefToken type) const;
    Result<InterfaceImplProps> get_interface_impl_props(InterfaceImplToken implementation) const;
    Result<std::vector<TypeRefToken>> enum_type_refs() const;
    Result<TypeRefToken> find_type_ref(Token resolution_scope, std::string_view name) const;
    Result<TypeRefProps> get_type_ref_props(TypeRefToken type) const;
    // Looks by name alone, among the modules whose metadata has been opened.
    Result<ResolvedTypeRef> resolve_type_ref(TypeRefToken type) const;
    Result<std::vector<TypeSpecToken>> enum_type_specs() const;
    Result<Blob> get_type_spec_from_token(TypeSpecToken type) const;

    // Methods and fields. A nil `type` is <Module>, and an empty `signature` matches any.
    Result<std::vector<Token>> enum_members(TypeDefToken type) const;
    Result<std::vector<Token>> enum_members_with_name(TypeDefToken type, std::string_view name) const;
    Result<Token> find_member(TypeDefToken type, std::string_view name, Blob signature = {}) const;
    Result<MemberProps> get_member_props(Token member) const;
    Result<RvaProps> get_rva(Token member) const;
    Result<PinvokeProps> get_pinvoke_map(Token member) const;
    Result<std::vector<MethodDefToken>> enum_methods(TypeDefToken type) const;
    Result<std::vector<MethodDefToken>> enum_methods_with_name(TypeDefToken type, std::string_view name) const;
    Result<MethodDefToken> find_method(TypeDefToken type, std::string_view name, Blob signature = {}) const;
    Result<MethodProps> get_method_props(MethodDefToken method) const;
    Result<std::vector<MethodImplProps>> enum_method_impls(TypeDefToken type) const;
    // Methods marked forward_ref, and references to global members that do not exist.
    Result<std::vector<Token>> enum_unresolved_methods() const;
    Result<std::vector<FieldDefToken>> enum_fields(TypeDefToken type) const;
    Result<std::vector<FieldDefToken>> enum_fields_with_name(TypeDefToken type, std::string_view name) const;
    Result<FieldDefToken> find_field(TypeDefToken type, std::string_view name, Blob signature = {}) const;
    Result<FieldProps> get_field_props(FieldDefToken field) const;
    Result<Blob> get_field_marshal(Token field_or_parameter) const;
    Result<std::vector<MemberRefToken>> enum_member_refs(Token parent) const;
    Result<MemberRefToken> find_member_ref(Token parent, std::string_view name, Blob signature = {}) const;
    Result<MemberRefProps> get_member_ref_props(MemberRefToken member) const;

    // Parameters.
    Result<std::vector<ParamDefToken>> enum_params(MethodDefToken method) const;
    // Fails with HResult::record_not_found for a parameter without a row, which Reflection.Emit allows.
    Result<ParamDefToken> get_param_for_method_index(MethodDefToken method, std::uint32_t sequence) const;
    Result<ParamProps> get_param_props(ParamDefToken parameter) const;

    // Properties and events.
    Result<std::vector<PropertyToken>> enum_properties(TypeDefToken type) const;
    Result<PropertyProps> get_property_props(PropertyToken property) const;
    Result<std::vector<EventToken>> enum_events(TypeDefToken type) const;
    Result<EventProps> get_event_props(EventToken event) const;
    // The properties and events that `method` is an accessor of.
    Result<std::vector<Token>> enum_method_semantics(MethodDefToken method) const;
    Result<MethodSemantics> get_method_semantics(MethodDefToken method, Token property_or_event) const;

    // Generics. `owner` is a type or a method.
    Result<std::vector<GenericParamToken>> enum_generic_params(Token owner) const;
    Result<GenericParamProps> get_generic_param_props(GenericParamToken parameter) const;
    Result<std::vector<GenericParamConstraintToken>> enum_generic_param_constraints(GenericParamToken parameter) const;
    Result<GenericParamConstraintProps> get_generic_param_constraint_props(
        GenericParamConstraintToken constraint) const;
    // All of the module's without `method`.
    Result<std::vector<MethodSpecToken>> enum_method_specs(Token method = {}) const;
    Result<MethodSpecProps> get_method_spec_props(MethodSpecToken method) const;

    // Attributes. The lists are not narrowed by what is left out.
    Result<std::vector<CustomAttributeToken>> enum_custom_attributes(Token owner = {}, Token constructor = {}) const;
    Result<CustomAttributeProps> get_custom_attribute_props(CustomAttributeToken attribute) const;
    // The attribute's value, or empty when `owner` has no attribute of that full name.
    Result<std::optional<Blob>> get_custom_attribute_by_name(Token owner, std::string_view name) const;
    Result<std::vector<PermissionToken>> enum_permission_sets(Token owner = {},
                                                              std::optional<SecurityAction> action = {}) const;
    Result<PermissionSetProps> get_permission_set_props(PermissionToken permission) const;

    // An enumeration that a slot of raw() has begun. Closing makes it as new.
    Result<std::uint32_t> count_enum(MetaDataEnum& enumeration) const;
    Status reset_enum(MetaDataEnum& enumeration, std::uint32_t position = 0) const;
    void close_enum(MetaDataEnum& enumeration) const;
};

struct ResolvedTypeRef {
    MetaDataImport scope;
    TypeDefToken type{};
};

}  // namespace clrscope

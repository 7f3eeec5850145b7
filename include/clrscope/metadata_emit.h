// Adds to a loaded module's metadata and changes it, through IMetaDataEmit and IMetaDataEmit2.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clrscope/metadata_import.h"

namespace clrscope {

namespace com {
struct IMetaDataEmit2;
}

// In each of these, what is empty stays as it is.
struct TypeDefChanges {
    std::optional<TypeAttributes> attributes{};
    std::optional<Token> extends{};
    std::vector<Token> interfaces{};  // in place of all that it has
};

struct ClassLayoutChanges {
    std::optional<std::uint32_t> pack_size{};
    std::vector<FieldLayoutProps> fields{};
    std::optional<std::uint32_t> class_size{};
};

struct GenericParamChanges {
    std::optional<GenericParamAttributes> attributes{};
    std::optional<std::string> name{};
    std::vector<Token> constraints{};  // in place of all that it has
};

struct MethodChanges {
    std::optional<MethodAttributes> attributes{};
    std::optional<std::uint32_t> rva{};
    std::optional<MethodImplAttributes> impl_attributes{};
};

struct FieldChanges {
    std::optional<FieldAttributes> attributes{};
    std::optional<Constant> constant{};
};

struct ParamChanges {
    std::optional<std::string> name{};
    std::optional<ParamAttributes> attributes{};
    std::optional<Constant> constant{};
};

struct PinvokeChanges {
    std::optional<PinvokeAttributes> attributes{};
    std::optional<std::string> import_name{};
    std::optional<ModuleRefToken> library{};
};

struct PropertyChanges {
    std::optional<PropertyAttributes> attributes{};
    std::optional<Constant> constant{};
    PropertyAccessors accessors{};
};

struct EventChanges {
    std::optional<EventAttributes> attributes{};
    std::optional<Token> event_type{};
    EventAccessors accessors{};
};

// COR_SECATTR
struct SecurityAttribute {
    Token constructor;
    Blob value;
};

// Defining what the module already has gives that row's token and leaves the row as it is. A token that is not a row of
// this module, or is of the wrong kind, fails with HResult::invalid_argument and changes nothing.
// After module_load_finished, the runtime sees new rows once you call Runtime::apply_meta_data.
class MetaDataEmit : public MetaDataScope<com::IMetaDataEmit2> {
public:
    using MetaDataScope::MetaDataScope;
    static const Guid& iid();
    static constexpr OpenFlags open_flags = OpenFlags::write;

    // Tokens for IL to use.
    Result<TypeRefToken> define_type_ref_by_name(Token resolution_scope, std::string_view name) const;
    Result<MemberRefToken> define_member_ref(Token parent, std::string_view name, Blob signature) const;
    Status set_parent(MemberRefToken member, Token parent) const;
    Result<MethodSpecToken> define_method_spec(Token method, Blob instantiation) const;
    Result<ModuleRefToken> define_module_ref(std::string_view name) const;
    Result<StringToken> define_user_string(std::string_view text) const;
    Result<SignatureToken> get_token_from_sig(Blob signature) const;
    Result<TypeSpecToken> get_token_from_type_spec(Blob signature) const;

    // References to what `source` defines. These add the assembly and type references that they need.
    Result<TypeRefToken> define_import_type(const MetaDataImport& source, TypeDefToken type) const;
    // `member` is a method or field of `source`, and `parent` is this module's token for its type.
    Result<MemberRefToken> define_import_member(const MetaDataImport& source, Token member, Token parent) const;
    Result<std::vector<std::uint8_t>> translate_sig_with_scope(const MetaDataImport& source, Blob signature) const;

    // Types. `extends` is nil for an interface.
    Result<TypeDefToken> define_type_def(std::string_view name, TypeAttributes attributes, Token extends,
                                         const std::vector<Token>& interfaces = {}) const;
    Result<TypeDefToken> define_nested_type(std::string_view name, TypeAttributes attributes, Token extends,
                                            const std::vector<Token>& interfaces, TypeDefToken enclosing) const;
    Status set_type_def_props(TypeDefToken type, const TypeDefChanges& changes) const;
    Status set_class_layout(TypeDefToken type, const ClassLayoutChanges& changes) const;
    Status delete_class_layout(TypeDefToken type) const;
    // Unlike the others, this overwrites a parameter that exists.
    Result<GenericParamToken> define_generic_param(Token owner, std::uint32_t index, GenericParamAttributes attributes,
                                                   std::string_view name,
                                                   const std::vector<Token>& constraints = {}) const;
    Status set_generic_param_props(GenericParamToken parameter, const GenericParamChanges& changes) const;

    // Methods. A new one gets its IL from Runtime::set_il_function_body.
    Result<MethodDefToken> define_method(TypeDefToken type, std::string_view name, MethodAttributes attributes,
                                         Blob signature, std::uint32_t rva = 0,
                                         MethodImplAttributes impl_attributes = {}) const;
    Status set_method_props(MethodDefToken method, const MethodChanges& changes) const;
    Status set_method_impl_flags(MethodDefToken method, MethodImplAttributes impl_attributes) const;
    Status set_rva(MethodDefToken method, std::uint32_t rva) const;
    Status define_method_impl(TypeDefToken type, Token body, Token declaration) const;
    Result<ParamDefToken> define_param(MethodDefToken method, std::uint32_t sequence, std::string_view name,
                                       ParamAttributes attributes = {},
                                       const std::optional<Constant>& constant = {}) const;
    Status set_param_props(ParamDefToken parameter, const ParamChanges& changes) const;
    Status define_pinvoke_map(Token member, PinvokeAttributes attributes, std::string_view import_name,
                              ModuleRefToken library) const;
    Status set_pinvoke_map(Token member, const PinvokeChanges& changes) const;
    Status delete_pinvoke_map(Token member) const;

    // Fields.
    Result<FieldDefToken> define_field(TypeDefToken type, std::string_view name, FieldAttributes attributes,
                                       Blob signature, const std::optional<Constant>& constant = {}) const;
    Status set_field_props(FieldDefToken field, const FieldChanges& changes) const;
    Status set_field_rva(FieldDefToken field, std::uint32_t rva) const;
    Status set_field_marshal(Token field_or_parameter, Blob native_type) const;
    Status delete_field_marshal(Token field_or_parameter) const;

    // Properties and events. An event needs add_on and remove_on.
    Result<PropertyToken> define_property(TypeDefToken type, std::string_view name, PropertyAttributes attributes,
                                          Blob signature, const PropertyAccessors& accessors,
                                          const std::optional<Constant>& constant = {}) const;
    Status set_property_props(PropertyToken property, const PropertyChanges& changes) const;
    Result<EventToken> define_event(TypeDefToken type, std::string_view name, EventAttributes attributes,
                                    Token event_type, const EventAccessors& accessors) const;
    Status set_event_props(EventToken event, const EventChanges& changes) const;

    // Attributes. Each call adds one. The token is nil for one that metadata keeps as a flag, such as [Serializable].
    Result<CustomAttributeToken> define_custom_attribute(Token owner, Token constructor, Blob value) const;
    Status set_custom_attribute_value(CustomAttributeToken attribute, Blob value) const;
    Result<PermissionToken> define_permission_set(Token owner, SecurityAction action, Blob permission) const;
    Result<PermissionToken> set_permission_set_props(Token owner, SecurityAction action, Blob permission) const;
    Status define_security_attribute_set(Token owner, const std::vector<SecurityAttribute>& attributes) const;

    // The module.
    Status set_module_props(std::string_view name) const;
    Status delete_token(Token token) const;

    // The metadata alone, with no PE file around it. Even asking the size sorts the live tables, which renumbers
    // generic parameters, interface implementations and attributes if you have added any out of order.
    Result<std::uint32_t> get_save_size(SaveSize kind = SaveSize::accurate) const;
    Status save(std::string_view path) const;
    Status save_to_stream(std::ostream& stream) const;
    Result<std::vector<std::uint8_t>> save_to_memory() const;
    // The runtime does not keep `handler` alive. With an IMapToken, saving renumbers methods and fields as well.
    Status set_handler(const ComPtr<com::IUnknown>& handler) const;

    // For compilers: Edit and Continue, and merging.
    Result<std::uint32_t> get_delta_save_size(SaveSize kind = SaveSize::accurate) const;
    Status save_delta(std::string_view path) const;
    Status save_delta_to_stream(std::ostream& stream) const;
    Result<std::vector<std::uint8_t>> save_delta_to_memory() const;
    Status reset_enc_log() const;
    Status apply_edit_and_continue(const MetaDataImport& delta) const;
    Status merge(const MetaDataImport& source, const ComPtr<com::IUnknown>& token_map = {},
                 const ComPtr<com::IUnknown>& handler = {}) const;
    Status merge_end() const;
};

}  // namespace clrscope

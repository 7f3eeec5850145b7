// MetaDataImport's wrappers for the module, its types and its attributes.
#include "clrscope/metadata_import.h"

#include "clr/metadata_reading.h"
#include "clrscope/com/metadata_import.h"

namespace clrscope {

using namespace clr;
using namespace com;

const Guid& MetaDataImport::iid() { return Interface::iid; }

Result<ScopeProps> MetaDataImport::get_scope_props() const {
    ScopeProps props;
    const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
        return raw().call(&Interface::get_scope_props, text, capacity, count, &props.mvid);
    });
    return filled_if(status, props);
}

Result<ModuleToken> MetaDataImport::get_module_from_scope() const {
    return MetaDataCall(*this).get<ModuleToken>(&Interface::get_module_from_scope);
}

Result<std::string> MetaDataImport::get_version_string() const {
    std::string version;
    const Status status = read_name(version, [&](U32 capacity, U32* count, char16_t* text) {
        return raw().call(&Interface::get_version_string, text, capacity, count);
    });
    return filled_if(status, version);
}

Result<std::optional<PeKind>> MetaDataImport::get_pe_kind() const {
    PeKind kind;
    const HResult code = raw().call(&Interface::get_pe_kind, &kind.flags, &kind.machine);
    if (failed(code)) return code;
    if (code == HResult::ok_false) return std::nullopt;
    return kind;
}

Result<std::vector<ModuleRefToken>> MetaDataImport::enum_module_refs() const {
    return enumerate_tokens<ModuleRefToken>(*this, &Interface::enum_module_refs);
}

Result<std::string> MetaDataImport::get_module_ref_props(ModuleRefToken module) const {
    std::string name;
    const Status status = read_name(name, [&](U32 capacity, U32* count, char16_t* text) {
        return raw().call(&Interface::get_module_ref_props, module, text, capacity, count);
    });
    return filled_if(status, name);
}

Result<std::vector<StringToken>> MetaDataImport::enum_user_strings() const {
    return enumerate_tokens<StringToken>(*this, &Interface::enum_user_strings);
}

// Unlike a name, it has no terminator and may hold zeros.
Result<std::string> MetaDataImport::get_user_string(StringToken text) const {
    std::vector<char16_t> units;
    const auto fill = [&](U32 capacity, U32* count, char16_t* buffer) {
        return raw().call(&Interface::get_user_string, text, buffer, capacity, count);
    };
    return read_list(units, fill, 256).transform([&] { return to_utf8({units.data(), units.size()}); });
}

Result<std::vector<SignatureToken>> MetaDataImport::enum_signatures() const {
    return enumerate_tokens<SignatureToken>(*this, &Interface::enum_signatures);
}

Result<Blob> MetaDataImport::get_sig_from_token(SignatureToken signature) const {
    return get_blob(MetaDataCall(*this), &Interface::get_sig_from_token, signature);
}

Result<PinvokeAttributes> MetaDataImport::get_native_call_conv_from_sig(Blob signature) const {
    MetaDataCall call(*this);
    return call.get<PinvokeAttributes>(&Interface::get_native_call_conv_from_sig, signature.data(),
                                       call.signature_size(signature, {SignatureKind::method}));
}

bool MetaDataImport::is_valid_token(Token token) const {
    return is_true(raw().call(&Interface::is_valid_token, token));
}

Result<bool> MetaDataImport::is_global(Token token) const {
    return MetaDataCall(*this).get<Bool>(&Interface::is_global, token).transform(is_true);
}

Result<std::string> MetaDataImport::get_name_from_token(Token token) const {
    const char* name = "";
    const HResult code = raw().call(&Interface::get_name_from_token, token, &name);
    if (failed(code)) return code;
    return name;
}

Result<std::vector<TypeDefToken>> MetaDataImport::enum_type_defs() const {
    return enumerate_tokens<TypeDefToken>(*this, &Interface::enum_type_defs);
}

Result<TypeDefToken> MetaDataImport::find_type_def_by_name(std::string_view name, Token enclosing) const {
    MetaDataCall call(*this);
    return call.get<TypeDefToken>(&Interface::find_type_def_by_name, call.name(name),
                                  call.row_or_nil(enclosing, {TokenKind::type_def, TokenKind::type_ref}));
}

Result<TypeDefProps> MetaDataImport::get_type_def_props(TypeDefToken type) const {
    // The runtime answers for a nil token, with an empty name.
    if (Token(type).is_nil()) return HResult::invalid_argument;
    TypeDefProps props;
    const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
        return raw().call(&Interface::get_type_def_props, type, text, capacity, count, &props.attributes,
                          &props.extends);
    });
    return filled_if(status, props);
}

Result<TypeDefToken> MetaDataImport::get_nested_class_props(TypeDefToken type) const {
    return MetaDataCall(*this).get<TypeDefToken>(&Interface::get_nested_class_props, type);
}

Result<ClassLayoutProps> MetaDataImport::get_class_layout(TypeDefToken type) const {
    ClassLayoutProps props;
    std::vector<FieldOffset> offsets;
    const Status status = read_list(offsets, [&](U32 capacity, U32* count, FieldOffset* items) {
        return raw().call(&Interface::get_class_layout, type, &props.pack_size, items, capacity, count,
                          &props.class_size);
    });
    if (!status) return status.error();
    for (const auto& [field, offset] : offsets) {
        props.fields.push_back({field, offset == ~U32{0} ? std::nullopt : std::optional(offset)});
    }
    return props;
}

Result<std::vector<InterfaceImplToken>> MetaDataImport::enum_interface_impls(TypeDefToken type) const {
    return enumerate_tokens<InterfaceImplToken>(*this, &Interface::enum_interface_impls, type);
}

Result<InterfaceImplProps> MetaDataImport::get_interface_impl_props(InterfaceImplToken implementation) const {
    InterfaceImplProps props;
    return filled_if(
        raw().call(&Interface::get_interface_impl_props, implementation, &props.type, &props.interface_type), props);
}

Result<std::vector<TypeRefToken>> MetaDataImport::enum_type_refs() const {
    return enumerate_tokens<TypeRefToken>(*this, &Interface::enum_type_refs);
}

Result<TypeRefToken> MetaDataImport::find_type_ref(Token resolution_scope, std::string_view name) const {
    MetaDataCall call(*this);
    return call.get<TypeRefToken>(&Interface::find_type_ref, resolution_scope, call.name(name));
}

Result<TypeRefProps> MetaDataImport::get_type_ref_props(TypeRefToken type) const {
    if (Token(type).is_nil()) return HResult::invalid_argument;
    TypeRefProps props;
    const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
        return raw().call(&Interface::get_type_ref_props, type, &props.resolution_scope, text, capacity, count);
    });
    return filled_if(status, props);
}

Result<ResolvedTypeRef> MetaDataImport::resolve_type_ref(TypeRefToken type) const {
    Object* scope = nullptr;
    TypeDefToken definition{};
    const HResult code = raw().call(&Interface::resolve_type_ref, type, &iid(), &scope, &definition);
    if (failed(code)) return code;
    return ResolvedTypeRef{MetaDataImport(ComPtr<Interface>::adopt(scope)), definition};
}

Result<std::vector<TypeSpecToken>> MetaDataImport::enum_type_specs() const {
    return enumerate_tokens<TypeSpecToken>(*this, &Interface::enum_type_specs);
}

Result<Blob> MetaDataImport::get_type_spec_from_token(TypeSpecToken type) const {
    return get_blob(MetaDataCall(*this), &Interface::get_type_spec_from_token, type);
}

Result<std::vector<CustomAttributeToken>> MetaDataImport::enum_custom_attributes(Token owner, Token constructor) const {
    MetaDataCall call(*this);
    auto attributes = enumerate_tokens<CustomAttributeToken>(*this, call, &Interface::enum_custom_attributes,
                                                             call.of_kind(owner, kinds::attributed), constructor);
    // Without an owner the runtime ignores the constructor.
    if (attributes && owner.is_nil() && !constructor.is_nil()) {
        std::erase_if(*attributes, [&](CustomAttributeToken attribute) {
            return get_custom_attribute_props(attribute).value_or({}).constructor != constructor;
        });
    }
    return attributes;
}

Result<CustomAttributeProps> MetaDataImport::get_custom_attribute_props(CustomAttributeToken attribute) const {
    CustomAttributeProps props;
    RawBlob value;
    const Status status = raw().call(&Interface::get_custom_attribute_props, attribute, &props.owner,
                                     &props.constructor, &value.start, &value.size);
    props.value = value.read();
    return filled_if(status, props);
}

Result<std::optional<Blob>> MetaDataImport::get_custom_attribute_by_name(Token owner, std::string_view name) const {
    MetaDataCall call(*this);
    RawBlob value;
    const Status status = call.run(&Interface::get_custom_attribute_by_name, call.of_kind(owner, kinds::attributed),
                                   call.name(name), &value.start, &value.size);
    if (!status) return status.error();
    if (status.code() == HResult::ok_false) return std::nullopt;
    return value.read();
}

Result<std::vector<PermissionToken>> MetaDataImport::enum_permission_sets(Token owner,
                                                                          std::optional<SecurityAction> action) const {
    return enumerate_tokens<PermissionToken>(*this, &Interface::enum_permission_sets, owner,
                                             action.value_or(SecurityAction{}));
}

Result<PermissionSetProps> MetaDataImport::get_permission_set_props(PermissionToken permission) const {
    SecurityAction action{};
    return get_blob(MetaDataCall(*this), &Interface::get_permission_set_props, permission, &action)
        .transform([&](Blob blob) { return PermissionSetProps{action, blob}; });
}

Result<std::uint32_t> MetaDataImport::count_enum(MetaDataEnum& enumeration) const {
    return MetaDataCall(*this).get<U32>(&Interface::count_enum, *enumeration.handle());
}

// From a position past the end, the runtime would read on past its list.
Status MetaDataImport::reset_enum(MetaDataEnum& enumeration, std::uint32_t position) const {
    return count_enum(enumeration).and_then([&](U32 count) -> Status {
        if (position > count) return HResult::invalid_argument;
        return raw().call(&Interface::reset_enum, *enumeration.handle(), position);
    });
}

void MetaDataImport::close_enum(MetaDataEnum& enumeration) const {
    raw().call(&Interface::close_enum, std::exchange(*enumeration.handle(), {}));
}

}  // namespace clrscope

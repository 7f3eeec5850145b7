// MetaDataEmit's wrappers for references, types and attributes.
#include "clrscope/metadata_emit.h"

#include "clr/metadata_call.h"
#include "clrscope/com/metadata_assembly.h"
#include "clrscope/com/metadata_emit.h"

namespace clrscope {

using namespace clr;
using namespace com;

namespace {

bool is_nested_visibility(TypeAttributes attributes) {
    return (attributes & TypeAttributes::visibility_mask) >= TypeAttributes::nested_public;
}

// The views that a reference into another module needs besides the two scopes.
struct Manifests {
    Object* source;
    Object* target;

    Manifests(MetaDataCall& call, const MetaDataImport& from, const MetaDataEmit& to)
        : source(call.view(from.raw().get(), IMetaDataAssemblyImport::iid)),
          target(call.view(to.raw().get(), IMetaDataAssemblyEmit::iid)) {}
};

}  // namespace

const Guid& MetaDataEmit::iid() { return Interface::iid; }

Result<TypeRefToken> MetaDataEmit::define_type_ref_by_name(Token resolution_scope, std::string_view name) const {
    MetaDataCall call(*this);
    return call.get<TypeRefToken>(&Interface::define_type_ref_by_name,
                                  call.row_or_nil(resolution_scope, kinds::resolution_scope), call.name(name));
}

Result<MemberRefToken> MetaDataEmit::define_member_ref(Token parent, std::string_view name, Blob signature) const {
    MetaDataCall call(*this);
    return call.get<MemberRefToken>(&Interface::define_member_ref, call.row_or_nil(parent, kinds::member_parent),
                                    call.name(name), signature.data(),
                                    call.signature_size(signature, {SignatureKind::method, SignatureKind::field}));
}

Status MetaDataEmit::set_parent(MemberRefToken member, Token parent) const {
    MetaDataCall call(*this);
    return call.run(&Interface::set_parent, call.row(member), call.row_or_nil(parent, kinds::member_parent));
}

Result<MethodSpecToken> MetaDataEmit::define_method_spec(Token method, Blob instantiation) const {
    MetaDataCall call(*this);
    return call.get<MethodSpecToken>(&Interface::define_method_spec, call.row(method, kinds::method),
                                     instantiation.data(),
                                     call.signature_size(instantiation, {SignatureKind::method_spec}));
}

Result<ModuleRefToken> MetaDataEmit::define_module_ref(std::string_view name) const {
    MetaDataCall call(*this);
    return call.get<ModuleRefToken>(&Interface::define_module_ref, call.name(name));
}

Result<StringToken> MetaDataEmit::define_user_string(std::string_view text) const {
    // A token reaches only the first 16 MB of the heap, and a string that is refused still takes room.
    if (text.size() >= most_buffer_items) return HResult::too_big;
    const std::u16string units = to_utf16(text);
    return MetaDataCall(*this).get<StringToken>(&Interface::define_user_string, units.c_str(),
                                                static_cast<U32>(units.size()));
}

Result<SignatureToken> MetaDataEmit::get_token_from_sig(Blob signature) const {
    MetaDataCall call(*this);
    return call.get<SignatureToken>(
        &Interface::get_token_from_sig, signature.data(),
        call.signature_size(signature, {SignatureKind::method, SignatureKind::field, SignatureKind::locals}));
}

Result<TypeSpecToken> MetaDataEmit::get_token_from_type_spec(Blob signature) const {
    MetaDataCall call(*this);
    call.require(parse_type_spec(signature).status());
    return call.get<TypeSpecToken>(&Interface::get_token_from_type_spec, signature.data(), call.size(signature));
}

Result<TypeRefToken> MetaDataEmit::define_import_type(const MetaDataImport& source, TypeDefToken type) const {
    MetaDataCall call(*this);
    call.require(Token(type).kind() == TokenKind::type_def && source.is_valid_token(type));
    const Manifests manifests(call, source, *this);
    return call.get<TypeRefToken>(&Interface::define_import_type, manifests.source, nullptr, 0U, source.raw().get(),
                                  type, manifests.target);
}

Result<MemberRefToken> MetaDataEmit::define_import_member(const MetaDataImport& source, Token member,
                                                          Token parent) const {
    MetaDataCall call(*this);
    call.require(source.is_valid_token(member));
    const Manifests manifests(call, source, *this);
    return call.get<MemberRefToken>(&Interface::define_import_member, manifests.source, nullptr, 0U, source.raw().get(),
                                    call.of_kind(member, kinds::member), manifests.target,
                                    call.row_or_nil(parent, kinds::member_parent));
}

Result<std::vector<std::uint8_t>> MetaDataEmit::translate_sig_with_scope(const MetaDataImport& source,
                                                                         Blob signature) const {
    using enum SignatureKind;
    MetaDataCall call(*this);
    const U32 size = call.signature_size(signature, {method, field, property, locals, method_spec});
    const Manifests manifests(call, source, *this);
    std::vector<std::uint8_t> translated;
    const auto fill = [&](U32 capacity, U32* count, std::uint8_t* bytes) {
        return call
            .run(&Interface::translate_sig_with_scope, manifests.source, nullptr, 0U, source.raw().get(),
                 signature.data(), size, manifests.target, raw().get(), bytes, capacity, count)
            .code();
    };
    return filled_if(read_list(translated, fill, 256), translated);
}

Result<TypeDefToken> MetaDataEmit::define_type_def(std::string_view name, TypeAttributes attributes, Token extends,
                                                   const std::vector<Token>& interfaces) const {
    MetaDataCall call(*this);
    call.require(!name.empty() && !is_nested_visibility(attributes));
    return call.get<TypeDefToken>(&Interface::define_type_def, call.name(name), attributes,
                                  call.row_or_nil(extends, kinds::type), call.rows(interfaces, kinds::type));
}

Result<TypeDefToken> MetaDataEmit::define_nested_type(std::string_view name, TypeAttributes attributes, Token extends,
                                                      const std::vector<Token>& interfaces,
                                                      TypeDefToken enclosing) const {
    MetaDataCall call(*this);
    call.require(!name.empty() && is_nested_visibility(attributes));
    return call.get<TypeDefToken>(&Interface::define_nested_type, call.name(name), attributes,
                                  call.row_or_nil(extends, kinds::type), call.rows(interfaces, kinds::type),
                                  call.row(enclosing));
}

Status MetaDataEmit::set_type_def_props(TypeDefToken type, const TypeDefChanges& changes) const {
    MetaDataCall call(*this);
    if (changes.extends) call.row_or_nil(*changes.extends, kinds::type);
    return call.run(&Interface::set_type_def_props, call.row(type), or_unchanged(changes.attributes),
                    or_unchanged(changes.extends), call.rows(changes.interfaces, kinds::type));
}

Status MetaDataEmit::set_class_layout(TypeDefToken type, const ClassLayoutChanges& changes) const {
    MetaDataCall call(*this);
    std::vector<FieldOffset> offsets(changes.fields.size() + 1, {FieldDefToken{0x04000000}, 0});
    std::ranges::transform(changes.fields, offsets.begin(), [&](const FieldLayoutProps& layout) {
        return FieldOffset{call.row(layout.field), or_unchanged(layout.offset)};
    });
    return call.run(&Interface::set_class_layout, call.row(type), or_unchanged(changes.pack_size), offsets.data(),
                    or_unchanged(changes.class_size));
}

Status MetaDataEmit::delete_class_layout(TypeDefToken type) const {
    MetaDataCall call(*this);
    return call.run(&Interface::delete_class_layout, call.row(type));
}

Result<GenericParamToken> MetaDataEmit::define_generic_param(Token owner, std::uint32_t index,
                                                             GenericParamAttributes attributes, std::string_view name,
                                                             const std::vector<Token>& constraints) const {
    MetaDataCall call(*this);
    call.require(index <= 0xffff);
    return call.get<GenericParamToken>(&Interface::define_generic_param, call.row(owner, kinds::generic_owner), index,
                                       attributes, call.name(name), 0U, call.rows(constraints, kinds::type));
}

Status MetaDataEmit::set_generic_param_props(GenericParamToken parameter, const GenericParamChanges& changes) const {
    MetaDataCall call(*this);
    return call.run(&Interface::set_generic_param_props, call.row(parameter), or_unchanged(changes.attributes),
                    call.name_or_null(changes.name), 0U, call.rows(changes.constraints, kinds::type));
}

Result<CustomAttributeToken> MetaDataEmit::define_custom_attribute(Token owner, Token constructor, Blob value) const {
    MetaDataCall call(*this);
    return call.get<CustomAttributeToken>(&Interface::define_custom_attribute, call.row(owner, kinds::attributed),
                                          call.row(constructor, kinds::method), value.data(), call.size(value));
}

Status MetaDataEmit::set_custom_attribute_value(CustomAttributeToken attribute, Blob value) const {
    MetaDataCall call(*this);
    return call.run(&Interface::set_custom_attribute_value, call.row(attribute), MetaDataCall::bytes(value),
                    call.size(value));
}

Result<PermissionToken> MetaDataEmit::define_permission_set(Token owner, SecurityAction action, Blob permission) const {
    MetaDataCall call(*this);
    return call.get<PermissionToken>(&Interface::define_permission_set, call.row(owner, kinds::secured), action,
                                     MetaDataCall::bytes(permission), call.size(permission));
}

Result<PermissionToken> MetaDataEmit::set_permission_set_props(Token owner, SecurityAction action,
                                                               Blob permission) const {
    MetaDataCall call(*this);
    return call.get<PermissionToken>(&Interface::set_permission_set_props, call.row(owner, kinds::secured), action,
                                     MetaDataCall::bytes(permission), call.size(permission));
}

Status MetaDataEmit::define_security_attribute_set(Token owner,
                                                   const std::vector<SecurityAttribute>& attributes) const {
    MetaDataCall call(*this);
    std::vector<SecurityAttributeEntry> list(attributes.size());
    std::ranges::transform(attributes, list.begin(), [&](const SecurityAttribute& attribute) {
        return SecurityAttributeEntry{call.row(attribute.constructor, kinds::method), attribute.value.data(),
                                      call.size(attribute.value)};
    });
    U32 index_at_fault = 0;
    return call.run(&Interface::define_security_attribute_set, call.row(owner, kinds::secured), list.data(),
                    static_cast<U32>(list.size()), &index_at_fault);
}

Status MetaDataEmit::set_module_props(std::string_view name) const {
    MetaDataCall call(*this);
    return call.run(&Interface::set_module_props, call.name(name));
}

// CoreCLR takes the metadata's lock twice here, and never returns. Nor does it delete from a loaded module.
Status MetaDataEmit::delete_token(Token) const { return HResult::not_implemented; }

}  // namespace clrscope

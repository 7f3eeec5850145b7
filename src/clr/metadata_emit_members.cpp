// MetaDataEmit's wrappers for methods, fields, properties and events.
#include "clr/metadata_call.h"
#include "clr/metadata_constant.h"
#include "clrscope/com/metadata_emit.h"
#include "clrscope/metadata_emit.h"

namespace clrscope {

using namespace clr;
using namespace com;

Result<MethodDefToken> MetaDataEmit::define_method(TypeDefToken type, std::string_view name,
                                                   MethodAttributes attributes, Blob signature, std::uint32_t rva,
                                                   MethodImplAttributes impl_attributes) const {
    MetaDataCall call(*this);
    return call.get<MethodDefToken>(&Interface::define_method, call.row_or_nil(type), call.name(name), attributes,
                                    signature.data(), call.signature_size(signature, {SignatureKind::method}), rva,
                                    impl_attributes);
}

Status MetaDataEmit::set_method_props(MethodDefToken method, const MethodChanges& changes) const {
    MetaDataCall call(*this);
    return call.run(&Interface::set_method_props, call.row(method), or_unchanged(changes.attributes),
                    or_unchanged(changes.rva), or_unchanged(changes.impl_attributes));
}

Status MetaDataEmit::set_method_impl_flags(MethodDefToken method, MethodImplAttributes impl_attributes) const {
    MetaDataCall call(*this);
    return call.run(&Interface::set_method_impl_flags, call.row(method), impl_attributes);
}

Status MetaDataEmit::set_rva(MethodDefToken method, std::uint32_t rva) const {
    MetaDataCall call(*this);
    return call.run(&Interface::set_rva, call.row(method), rva);
}

Status MetaDataEmit::define_method_impl(TypeDefToken type, Token body, Token declaration) const {
    MetaDataCall call(*this);
    return call.run(&Interface::define_method_impl, call.row(type), call.row(body, kinds::method),
                    call.row(declaration, kinds::method));
}

Result<ParamDefToken> MetaDataEmit::define_param(MethodDefToken method, std::uint32_t sequence, std::string_view name,
                                                 ParamAttributes attributes,
                                                 const std::optional<Constant>& constant) const {
    MetaDataCall call(*this);
    call.require(sequence <= 0xffff);
    const RawConstant given(constant);
    return call.get<ParamDefToken>(&Interface::define_param, call.row(method), sequence, call.name(name), attributes,
                                   given.type, given.value, given.characters);
}

Status MetaDataEmit::set_param_props(ParamDefToken parameter, const ParamChanges& changes) const {
    MetaDataCall call(*this);
    const RawConstant given(changes.constant);
    call.require(given.can_replace_another());
    return call.run(&Interface::set_param_props, call.row(parameter), call.name_or_null(changes.name),
                    or_unchanged(changes.attributes), given.type, given.value, given.characters);
}

Status MetaDataEmit::define_pinvoke_map(Token member, PinvokeAttributes attributes, std::string_view import_name,
                                        ModuleRefToken library) const {
    MetaDataCall call(*this);
    return call.run(&Interface::define_pinvoke_map, call.row(member, kinds::member), attributes, call.name(import_name),
                    call.row(library));
}

Status MetaDataEmit::set_pinvoke_map(Token member, const PinvokeChanges& changes) const {
    MetaDataCall call(*this);
    return call.run(&Interface::set_pinvoke_map, call.row(member, kinds::member), or_unchanged(changes.attributes),
                    call.name_or_null(changes.import_name), call.row_or(changes.library));
}

Status MetaDataEmit::delete_pinvoke_map(Token member) const {
    MetaDataCall call(*this);
    return call.run(&Interface::delete_pinvoke_map, call.row(member, kinds::member));
}

Result<FieldDefToken> MetaDataEmit::define_field(TypeDefToken type, std::string_view name, FieldAttributes attributes,
                                                 Blob signature, const std::optional<Constant>& constant) const {
    MetaDataCall call(*this);
    const RawConstant given(constant);
    return call.get<FieldDefToken>(&Interface::define_field, call.row_or_nil(type), call.name(name), attributes,
                                   signature.data(), call.signature_size(signature, {SignatureKind::field}), given.type,
                                   given.value, given.characters);
}

Status MetaDataEmit::set_field_props(FieldDefToken field, const FieldChanges& changes) const {
    MetaDataCall call(*this);
    const RawConstant given(changes.constant);
    call.require(given.can_replace_another());
    return call.run(&Interface::set_field_props, call.row(field), or_unchanged(changes.attributes), given.type,
                    given.value, given.characters);
}

Status MetaDataEmit::set_field_rva(FieldDefToken field, std::uint32_t rva) const {
    MetaDataCall call(*this);
    return call.run(&Interface::set_field_rva, call.row(field), rva);
}

Status MetaDataEmit::set_field_marshal(Token field_or_parameter, Blob native_type) const {
    MetaDataCall call(*this);
    call.require(!native_type.empty());
    return call.run(&Interface::set_field_marshal, call.row(field_or_parameter, kinds::marshalled), native_type.data(),
                    call.size(native_type));
}

Status MetaDataEmit::delete_field_marshal(Token field_or_parameter) const {
    MetaDataCall call(*this);
    return call.run(&Interface::delete_field_marshal, call.row(field_or_parameter, kinds::marshalled));
}

Result<PropertyToken> MetaDataEmit::define_property(TypeDefToken type, std::string_view name,
                                                    PropertyAttributes attributes, Blob signature,
                                                    const PropertyAccessors& accessors,
                                                    const std::optional<Constant>& constant) const {
    MetaDataCall call(*this);
    const RawConstant given(constant);
    return call.get<PropertyToken>(&Interface::define_property, call.row(type), call.name(name), attributes,
                                   signature.data(), call.signature_size(signature, {SignatureKind::property}),
                                   given.type, given.value, given.characters, call.row_or(accessors.setter),
                                   call.row_or(accessors.getter), call.rows(accessors.others));
}

// A nil accessor would remove one, by blanking the key of a row in a table that the runtime goes on searching as
// sorted.
Status MetaDataEmit::set_property_props(PropertyToken property, const PropertyChanges& changes) const {
    constexpr MethodDefToken unchanged{~U32{0}};
    MetaDataCall call(*this);
    const RawConstant given(changes.constant);
    call.require(given.can_replace_another());
    return call.run(&Interface::set_property_props, call.row(property), or_unchanged(changes.attributes), given.type,
                    given.value, given.characters, call.row_or(changes.accessors.setter, unchanged),
                    call.row_or(changes.accessors.getter, unchanged), call.rows(changes.accessors.others));
}

Result<EventToken> MetaDataEmit::define_event(TypeDefToken type, std::string_view name, EventAttributes attributes,
                                              Token event_type, const EventAccessors& accessors) const {
    MetaDataCall call(*this);
    call.require(accessors.add_on && accessors.remove_on);
    return call.get<EventToken>(&Interface::define_event, call.row(type), call.name(name), attributes,
                                call.row_or_nil(event_type, kinds::type), call.row_or(accessors.add_on),
                                call.row_or(accessors.remove_on), call.row_or(accessors.fire),
                                call.rows(accessors.others));
}

Status MetaDataEmit::set_event_props(EventToken event, const EventChanges& changes) const {
    MetaDataCall call(*this);
    const EventAccessors& accessors = changes.accessors;
    return call.run(&Interface::set_event_props, call.row(event), or_unchanged(changes.attributes),
                    changes.event_type ? call.row(*changes.event_type, kinds::type) : Token(),
                    call.row_or(accessors.add_on), call.row_or(accessors.remove_on), call.row_or(accessors.fire),
                    call.rows(accessors.others));
}

}  // namespace clrscope

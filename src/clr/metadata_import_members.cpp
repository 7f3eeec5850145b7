// MetaDataImport's wrappers for what types are made of: methods, fields, properties, events and generic parameters.
#include "clr/metadata_constant.h"
#include "clr/metadata_reading.h"
#include "clrscope/com/metadata_import.h"
#include "clrscope/metadata_import.h"

namespace clrscope {

using namespace clr;
using namespace com;

namespace {

std::optional<MethodDefToken> unless_nil(MethodDefToken method) {
    if (Token(method).is_nil()) return std::nullopt;
    return method;
}

template <class Found, class Slot, class Parent>
Result<Found> find_named(const MetaDataImport& importer, Slot slot, Parent parent, std::string_view name,
                         Blob signature) {
    MetaDataCall call(importer);
    const U32 size =
        signature.empty() ? 0 : call.signature_size(signature, {SignatureKind::method, SignatureKind::field});
    return call.get<Found>(slot, parent, call.name(name), signature.data(), size);
}

template <class Item, class Slot>
Result<std::vector<Item>> enumerate_named(const MetaDataImport& importer, Slot slot, TypeDefToken type,
                                          std::string_view name) {
    MetaDataCall call(importer);
    return enumerate_tokens<Item>(importer, call, slot, type, call.name(name));
}

}  // namespace

Result<std::vector<Token>> MetaDataImport::enum_members(TypeDefToken type) const {
    return enumerate_tokens<Token>(*this, &Interface::enum_members, type);
}

Result<std::vector<Token>> MetaDataImport::enum_members_with_name(TypeDefToken type, std::string_view name) const {
    return enumerate_named<Token>(*this, &Interface::enum_members_with_name, type, name);
}

Result<Token> MetaDataImport::find_member(TypeDefToken type, std::string_view name, Blob signature) const {
    return find_named<Token>(*this, &Interface::find_member, type, name, signature);
}

Result<MemberProps> MetaDataImport::get_member_props(Token member) const {
    if (!kinds::member.has(member.kind())) return HResult::invalid_argument;
    MethodProps props;
    U32 attributes = 0;
    RawBlob signature;
    RawConstant constant;
    const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
        return raw().call(&Interface::get_member_props, member, &props.type, text, capacity, count, &attributes,
                          &signature.start, &signature.size, &props.rva, &props.impl_attributes, &constant.type,
                          &constant.value, &constant.characters);
    });
    if (!status) return status.error();
    if (member.kind() == TokenKind::field_def) {
        return FieldProps{props.type, props.name, FieldAttributes{attributes}, signature.read(), constant.read()};
    }
    props.attributes = MethodAttributes{attributes};
    props.signature = signature.read();
    return props;
}

Result<RvaProps> MetaDataImport::get_rva(Token member) const {
    MetaDataCall call(*this);
    RvaProps props;
    return filled_if(call.run(&Interface::get_rva, call.row(member, kinds::member), &props.rva, &props.impl_attributes),
                     props);
}

Result<PinvokeProps> MetaDataImport::get_pinvoke_map(Token member) const {
    if (!kinds::member.has(member.kind())) return HResult::invalid_argument;
    PinvokeProps props;
    const Status status = read_name(props.import_name, [&](U32 capacity, U32* count, char16_t* text) {
        return raw().call(&Interface::get_pinvoke_map, member, &props.attributes, text, capacity, count,
                          &props.library);
    });
    return filled_if(status, props);
}

Result<std::vector<MethodDefToken>> MetaDataImport::enum_methods(TypeDefToken type) const {
    return enumerate_tokens<MethodDefToken>(*this, &Interface::enum_methods, type);
}

Result<std::vector<MethodDefToken>> MetaDataImport::enum_methods_with_name(TypeDefToken type,
                                                                           std::string_view name) const {
    return enumerate_named<MethodDefToken>(*this, &Interface::enum_methods_with_name, type, name);
}

Result<MethodDefToken> MetaDataImport::find_method(TypeDefToken type, std::string_view name, Blob signature) const {
    return find_named<MethodDefToken>(*this, &Interface::find_method, type, name, signature);
}

Result<MethodProps> MetaDataImport::get_method_props(MethodDefToken method) const {
    MethodProps props;
    RawBlob signature;
    const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
        return raw().call(&Interface::get_method_props, method, &props.type, text, capacity, count, &props.attributes,
                          &signature.start, &signature.size, &props.rva, &props.impl_attributes);
    });
    props.signature = signature.read();
    return filled_if(status, props);
}

Result<std::vector<MethodImplProps>> MetaDataImport::enum_method_impls(TypeDefToken type) const {
    MetaDataEnum enumeration(*this);
    std::vector<MethodImplProps> overrides;
    while (true) {
        MethodImplProps next;
        U32 count = 0;
        const HResult code = raw().call(&Interface::enum_method_impls, enumeration.handle(), type, &next.body,
                                        &next.declaration, 1U, &count);
        if (failed(code)) return code;
        if (count == 0) return overrides;
        overrides.push_back(next);
    }
}

Result<std::vector<Token>> MetaDataImport::enum_unresolved_methods() const {
    return enumerate_tokens<Token>(*this, &Interface::enum_unresolved_methods);
}

Result<std::vector<FieldDefToken>> MetaDataImport::enum_fields(TypeDefToken type) const {
    return enumerate_tokens<FieldDefToken>(*this, &Interface::enum_fields, type);
}

Result<std::vector<FieldDefToken>> MetaDataImport::enum_fields_with_name(TypeDefToken type,
                                                                         std::string_view name) const {
    return enumerate_named<FieldDefToken>(*this, &Interface::enum_fields_with_name, type, name);
}

Result<FieldDefToken> MetaDataImport::find_field(TypeDefToken type, std::string_view name, Blob signature) const {
    return find_named<FieldDefToken>(*this, &Interface::find_field, type, name, signature);
}

Result<FieldProps> MetaDataImport::get_field_props(FieldDefToken field) const {
    FieldProps props;
    RawBlob signature;
    RawConstant constant;
    const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
        return raw().call(&Interface::get_field_props, field, &props.type, text, capacity, count, &props.attributes,
                          &signature.start, &signature.size, &constant.type, &constant.value, &constant.characters);
    });
    props.signature = signature.read();
    props.constant = constant.read();
    return filled_if(status, props);
}

Result<Blob> MetaDataImport::get_field_marshal(Token field_or_parameter) const {
    MetaDataCall call(*this);
    return get_blob(call, &Interface::get_field_marshal, call.of_kind(field_or_parameter, kinds::marshalled));
}

Result<std::vector<MemberRefToken>> MetaDataImport::enum_member_refs(Token parent) const {
    return enumerate_tokens<MemberRefToken>(*this, &Interface::enum_member_refs, parent);
}

Result<MemberRefToken> MetaDataImport::find_member_ref(Token parent, std::string_view name, Blob signature) const {
    return find_named<MemberRefToken>(*this, &Interface::find_member_ref, parent, name, signature);
}

Result<MemberRefProps> MetaDataImport::get_member_ref_props(MemberRefToken member) const {
    MemberRefProps props;
    RawBlob signature;
    const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
        return raw().call(&Interface::get_member_ref_props, member, &props.parent, text, capacity, count,
                          &signature.start, &signature.size);
    });
    props.signature = signature.read();
    return filled_if(status, props);
}

Result<std::vector<ParamDefToken>> MetaDataImport::enum_params(MethodDefToken method) const {
    return enumerate_tokens<ParamDefToken>(*this, &Interface::enum_params, method);
}

Result<ParamDefToken> MetaDataImport::get_param_for_method_index(MethodDefToken method, std::uint32_t sequence) const {
    return MetaDataCall(*this).get<ParamDefToken>(&Interface::get_param_for_method_index, method, sequence);
}

Result<ParamProps> MetaDataImport::get_param_props(ParamDefToken parameter) const {
    ParamProps props;
    RawConstant constant;
    const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
        return raw().call(&Interface::get_param_props, parameter, &props.method, &props.sequence, text, capacity, count,
                          &props.attributes, &constant.type, &constant.value, &constant.characters);
    });
    props.constant = constant.read();
    return filled_if(status, props);
}

Result<std::vector<PropertyToken>> MetaDataImport::enum_properties(TypeDefToken type) const {
    return enumerate_tokens<PropertyToken>(*this, &Interface::enum_properties, type);
}

Result<PropertyProps> MetaDataImport::get_property_props(PropertyToken property) const {
    PropertyProps props;
    RawBlob signature;
    RawConstant constant;
    MethodDefToken setter{}, getter{};
    const Status status = read_list(props.accessors.others, [&](U32 room, U32* found, MethodDefToken* others) {
        const auto fill = [&](U32 capacity, U32* count, char16_t* text) {
            return raw().call(&Interface::get_property_props, property, &props.type, text, capacity, count,
                              &props.attributes, &signature.start, &signature.size, &constant.type, &constant.value,
                              &constant.characters, &setter, &getter, others, room, found);
        };
        return read_name(props.name, fill).code();
    });
    props.signature = signature.read();
    props.constant = constant.read();
    props.accessors.getter = unless_nil(getter);
    props.accessors.setter = unless_nil(setter);
    return filled_if(status, props);
}

Result<std::vector<EventToken>> MetaDataImport::enum_events(TypeDefToken type) const {
    return enumerate_tokens<EventToken>(*this, &Interface::enum_events, type);
}

Result<EventProps> MetaDataImport::get_event_props(EventToken event) const {
    EventProps props;
    MethodDefToken add_on{}, remove_on{}, fire{};
    const Status status = read_list(props.accessors.others, [&](U32 room, U32* found, MethodDefToken* others) {
        const auto fill = [&](U32 capacity, U32* count, char16_t* text) {
            return raw().call(&Interface::get_event_props, event, &props.type, text, capacity, count, &props.attributes,
                              &props.event_type, &add_on, &remove_on, &fire, others, room, found);
        };
        return read_name(props.name, fill).code();
    });
    props.accessors.add_on = unless_nil(add_on);
    props.accessors.remove_on = unless_nil(remove_on);
    props.accessors.fire = unless_nil(fire);
    return filled_if(status, props);
}

Result<std::vector<Token>> MetaDataImport::enum_method_semantics(MethodDefToken method) const {
    return enumerate_tokens<Token>(*this, &Interface::enum_method_semantics, method);
}

Result<MethodSemantics> MetaDataImport::get_method_semantics(MethodDefToken method, Token property_or_event) const {
    MetaDataCall call(*this);
    return call.get<MethodSemantics>(&Interface::get_method_semantics, method,
                                     call.of_kind(property_or_event, kinds::accessed));
}

Result<std::vector<GenericParamToken>> MetaDataImport::enum_generic_params(Token owner) const {
    MetaDataCall call(*this);
    return enumerate_tokens<GenericParamToken>(*this, call, &Interface::enum_generic_params,
                                               call.of_kind(owner, kinds::generic_owner));
}

Result<GenericParamProps> MetaDataImport::get_generic_param_props(GenericParamToken parameter) const {
    GenericParamProps props;
    const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
        return raw().call(&Interface::get_generic_param_props, parameter, &props.index, &props.attributes, &props.owner,
                          nullptr, text, capacity, count);
    });
    return filled_if(status, props);
}

Result<std::vector<GenericParamConstraintToken>> MetaDataImport::enum_generic_param_constraints(
    GenericParamToken parameter) const {
    return enumerate_tokens<GenericParamConstraintToken>(*this, &Interface::enum_generic_param_constraints, parameter);
}

Result<GenericParamConstraintProps> MetaDataImport::get_generic_param_constraint_props(
    GenericParamConstraintToken constraint) const {
    GenericParamConstraintProps props;
    return filled_if(
        raw().call(&Interface::get_generic_param_constraint_props, constraint, &props.parameter, &props.constraint),
        props);
}

// Asked about one method, the runtime searches the table as if it were sorted, which compilers do not see to.
Result<std::vector<MethodSpecToken>> MetaDataImport::enum_method_specs(Token method) const {
    MetaDataCall call(*this);
    const Token wanted = call.row_or_nil(method, kinds::method);
    auto specs = enumerate_tokens<MethodSpecToken>(*this, call, &Interface::enum_method_specs, Token());
    if (specs && !wanted.is_nil()) {
        std::erase_if(*specs, [&](MethodSpecToken spec) {
            const Result<MethodSpecProps> props = get_method_spec_props(spec);
            return !props || props->method != wanted;
        });
    }
    return specs;
}

Result<MethodSpecProps> MetaDataImport::get_method_spec_props(MethodSpecToken method) const {
    Token generic;
    return get_blob(MetaDataCall(*this), &Interface::get_method_spec_props, method, &generic).transform([&](Blob blob) {
        return MethodSpecProps{generic, blob};
    });
}

}  // namespace clrscope

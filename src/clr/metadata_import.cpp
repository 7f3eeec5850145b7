// The wrappers of IMetaDataImport and IMetaDataImport2.
#include "clrscope/metadata_import.h"

#include <array>

#include "clr/buffers.h"
#include "clrscope/com/metadata_import.h"

namespace clrscope {
namespace {

using clr::filled_if;
using clr::read_name;
using namespace com;

// Runs an Enum... slot to its end. `filter` is what the slot takes between the handle and the buffer.
template <class Item, class Slot, class... Filter>
Result<std::vector<Item>> enumerate_tokens(const ComPtr<IMetaDataImport2>& importer, Slot slot, Filter... filter) {
    struct Enumeration {
        const ComPtr<IMetaDataImport2>& owner;
        EnumHandle handle{};
        ~Enumeration() {
            if (handle != EnumHandle{}) owner.call(&IMetaDataImport::close_enum, handle);
        }
    } enumeration{importer};

    std::vector<Item> tokens;
    while (true) {
        std::array<Item, 64> batch{};
        U32 count = 0;
        const HResult code =
            importer.call(slot, &enumeration.handle, filter..., batch.data(), U32{batch.size()}, &count);
        if (failed(code)) return code;
        if (count == 0) return tokens;
        tokens.insert(tokens.end(), batch.begin(), batch.begin() + count);
    }
}

// The runtime gives a constant's length only for a string, and then in characters.
Blob constant_bytes(ElementType type, const void* value, U32 characters) {
    const auto first = [&](std::size_t size) {
        return value ? Blob(static_cast<const std::uint8_t*>(value), size) : Blob();
    };
    switch (type) {
        using enum ElementType;
        case boolean:
        case i1:
        case u1: return first(1);
        case char_type:
        case i2:
        case u2: return first(2);
        case i4:
        case u4:
        case r4:
        case class_type: return first(4);
        case i8:
        case u8:
        case r8: return first(8);
        case string: return first(characters * sizeof(char16_t));
        default: return {};
    }
}

}  // namespace

const Guid& MetaDataImport::iid() { return Interface::iid; }

Result<ScopeProps> MetaDataImport::get_scope_props() const {
    ScopeProps props;
    const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
        return importer_.call(&Interface::get_scope_props, text, capacity, count, &props.mvid);
    });
    return filled_if(status, props);
}

Result<TypeDefProps> MetaDataImport::get_type_def_props(TypeDefToken type) const {
    TypeDefProps props;
    const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
        return importer_.call(&Interface::get_type_def_props, type, text, capacity, count, &props.attributes,
                              &props.extends);
    });
    return filled_if(status, props);
}

Result<TypeDefToken> MetaDataImport::get_nested_class_props(TypeDefToken type) const {
    TypeDefToken enclosing{};
    return filled_if(importer_.call(&Interface::get_nested_class_props, type, &enclosing), enclosing);
}

Result<TypeRefProps> MetaDataImport::get_type_ref_props(TypeRefToken type) const {
    TypeRefProps props;
    const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
        return importer_.call(&Interface::get_type_ref_props, type, &props.resolution_scope, text, capacity, count);
    });
    return filled_if(status, props);
}

Result<Blob> MetaDataImport::get_type_spec_from_token(TypeSpecToken type) const {
    const std::uint8_t* signature = nullptr;
    U32 size = 0;
    const HResult code = importer_.call(&Interface::get_type_spec_from_token, type, &signature, &size);
    if (failed(code)) return code;
    return Blob(signature, size);
}

Result<MethodProps> MetaDataImport::get_method_props(MethodDefToken method) const {
    MethodProps props;
    const std::uint8_t* signature = nullptr;
    U32 signature_size = 0;
    const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
        return importer_.call(&Interface::get_method_props, method, &props.type, text, capacity, count,
                              &props.attributes, &signature, &signature_size, &props.rva, &props.impl_attributes);
    });
    props.signature = {signature, signature_size};
    return filled_if(status, props);
}

Result<ParamDefToken> MetaDataImport::get_param_for_method_index(MethodDefToken method, std::uint32_t sequence) const {
    ParamDefToken parameter{};
    return filled_if(importer_.call(&Interface::get_param_for_method_index, method, sequence, &parameter), parameter);
}

Result<ParamProps> MetaDataImport::get_param_props(ParamDefToken parameter) const {
    ParamProps props;
    U32 default_type = 0;
    const void* default_value = nullptr;
    U32 characters = 0;
    const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
        return importer_.call(&Interface::get_param_props, parameter, &props.method, &props.sequence, text, capacity,
                              count, &props.attributes, &default_type, &default_value, &characters);
    });
    props.default_type = ElementType{default_type};
    props.default_value = constant_bytes(props.default_type, default_value, characters);
    return filled_if(status, props);
}

Result<GenericParamProps> MetaDataImport::get_generic_param_props(GenericParamToken parameter) const {
    GenericParamProps props;
    const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
        return importer_.call(&Interface::get_generic_param_props, parameter, &props.index, &props.attributes,
                              &props.owner, nullptr, text, capacity, count);
    });
    return filled_if(status, props);
}

Result<std::optional<Blob>> MetaDataImport::get_custom_attribute_by_name(Token owner, std::string_view name) const {
    const void* value = nullptr;
    U32 size = 0;
    const HResult code =
        importer_.call(&Interface::get_custom_attribute_by_name, owner, to_utf16(name).c_str(), &value, &size);
    if (failed(code)) return code;
    if (code == HResult::ok_false) return std::nullopt;
    return Blob(static_cast<const std::uint8_t*>(value), size);
}

Result<std::vector<GenericParamToken>> MetaDataImport::enum_generic_params(Token owner) const {
    return enumerate_tokens<GenericParamToken>(importer_, &Interface::enum_generic_params, owner);
}

Result<std::vector<MethodDefToken>> MetaDataImport::enum_methods_with_name(TypeDefToken type,
                                                                           std::string_view name) const {
    return enumerate_tokens<MethodDefToken>(importer_, &Interface::enum_methods_with_name, type,
                                            to_utf16(name).c_str());
}

}  // namespace clrscope

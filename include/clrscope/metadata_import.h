// Reads a loaded module's metadata through IMetaDataImport and IMetaDataImport2.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clrscope/com_ptr.h"
#include "clrscope/ids.h"
#include "clrscope/metadata_types.h"
#include "clrscope/tokens.h"

namespace clrscope {

namespace com {
struct IMetaDataImport2;
}

struct ScopeProps {
    std::string name;
    Guid mvid;
};

struct TypeDefProps {
    std::string name;  // with the namespace, but without the enclosing type: "Shop.Cart`1"
    TypeAttributes attributes{};
    Token extends;
};

struct TypeRefProps {
    Token resolution_scope;  // for a nested type, the TypeRefToken of the enclosing one
    std::string name;        // with the namespace
};

struct MethodProps {
    TypeDefToken type{};
    std::string name;
    MethodAttributes attributes{};
    Blob signature;
    std::uint32_t rva = 0;
    MethodImplAttributes impl_attributes{};
};

struct ParamProps {
    MethodDefToken method{};
    std::uint32_t sequence = 0;  // 0 for the return value, 1 for the first parameter
    std::string name;
    ParamAttributes attributes{};
    ElementType default_type{};  // ElementType::void_type without a default
    Blob default_value;          // as metadata has it: little-endian, and UTF-16 for a string
};

struct GenericParamProps {
    std::uint32_t index = 0;
    GenericParamAttributes attributes{};
    Token owner;
    std::string name;
};

// Blobs point into the module's metadata: use them while this object lives, and copy what you keep.
class MetaDataImport {
public:
    using Interface = com::IMetaDataImport2;

    explicit MetaDataImport(ComPtr<Interface> importer) : importer_(std::move(importer)) {}
    const ComPtr<Interface>& raw() const { return importer_; }
    static const Guid& iid();

    Result<ScopeProps> get_scope_props() const;
    Result<TypeDefProps> get_type_def_props(TypeDefToken type) const;
    // The enclosing type. Fails with HResult::record_not_found for a type that is not nested.
    Result<TypeDefToken> get_nested_class_props(TypeDefToken type) const;
    Result<TypeRefProps> get_type_ref_props(TypeRefToken type) const;
    Result<Blob> get_type_spec_from_token(TypeSpecToken type) const;
    Result<MethodProps> get_method_props(MethodDefToken method) const;
    // Fails with HResult::record_not_found for a parameter without a row, which Reflection.Emit allows.
    Result<ParamDefToken> get_param_for_method_index(MethodDefToken method, std::uint32_t sequence) const;
    Result<ParamProps> get_param_props(ParamDefToken parameter) const;
    Result<GenericParamProps> get_generic_param_props(GenericParamToken parameter) const;
    // The attribute's value, or empty when `owner` has no attribute of that full name.
    Result<std::optional<Blob>> get_custom_attribute_by_name(Token owner, std::string_view name) const;

    // `owner` is a type or a method.
    Result<std::vector<GenericParamToken>> enum_generic_params(Token owner) const;
    Result<std::vector<MethodDefToken>> enum_methods_with_name(TypeDefToken type, std::string_view name) const;

private:
    ComPtr<Interface> importer_;
};

}  // namespace clrscope

// The rows of a module's metadata, as MetaDataImport gives them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "clrscope/guid.h"
#include "clrscope/ids.h"
#include "clrscope/metadata_types.h"
#include "clrscope/tokens.h"

namespace clrscope {

// The value of a constant field, or a default. An enum's is its underlying integer.
using Constant = std::variant<std::nullptr_t, bool, char16_t, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t,
                              std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, float, double, std::string>;

struct ScopeProps {
    std::string name;
    Guid mvid;
};

struct PeKind {
    PeKindFlags flags{};
    std::uint32_t machine = 0;  // IMAGE_FILE_MACHINE_...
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

struct InterfaceImplProps {
    TypeDefToken type{};
    Token interface_type;
};

struct FieldLayoutProps {
    FieldDefToken field{};
    std::optional<std::uint32_t> offset{};
};

struct ClassLayoutProps {
    std::uint32_t pack_size = 0;  // 0 for the default, as with class_size
    std::vector<FieldLayoutProps> fields;
    std::uint32_t class_size = 0;
};

struct MethodProps {
    TypeDefToken type{};  // nil for a global method
    std::string name;
    MethodAttributes attributes{};
    Blob signature;
    std::uint32_t rva = 0;
    MethodImplAttributes impl_attributes{};
};

struct FieldProps {
    TypeDefToken type{};  // nil for a global field
    std::string name;
    FieldAttributes attributes{};
    Blob signature;
    std::optional<Constant> constant;
};

using MemberProps = std::variant<MethodProps, FieldProps>;

struct ParamProps {
    MethodDefToken method{};
    std::uint32_t sequence = 0;  // 0 for the return value, 1 for the first parameter
    std::string name;
    ParamAttributes attributes{};
    std::optional<Constant> constant;
};

struct MemberRefProps {
    Token parent;
    std::string name;
    Blob signature;
};

// `body` overrides `declaration`. Each is a MethodDefToken or a MemberRefToken.
struct MethodImplProps {
    Token body;
    Token declaration;
};

struct RvaProps {
    std::uint32_t rva = 0;
    MethodImplAttributes impl_attributes{};  // of a method
};

struct PinvokeProps {
    PinvokeAttributes attributes{};
    std::string import_name;
    ModuleRefToken library{};
};

struct PropertyAccessors {
    std::optional<MethodDefToken> getter{};
    std::optional<MethodDefToken> setter{};
    std::vector<MethodDefToken> others{};
};

struct PropertyProps {
    TypeDefToken type{};
    std::string name;
    PropertyAttributes attributes{};
    Blob signature;
    std::optional<Constant> constant;
    PropertyAccessors accessors;
};

struct EventAccessors {
    std::optional<MethodDefToken> add_on{};
    std::optional<MethodDefToken> remove_on{};
    std::optional<MethodDefToken> fire{};
    std::vector<MethodDefToken> others{};
};

struct EventProps {
    TypeDefToken type{};
    std::string name;
    EventAttributes attributes{};
    Token event_type;
    EventAccessors accessors;
};

struct GenericParamProps {
    std::uint32_t index = 0;
    GenericParamAttributes attributes{};
    Token owner;
    std::string name;
};

struct GenericParamConstraintProps {
    GenericParamToken parameter{};
    Token constraint;
};

struct MethodSpecProps {
    Token method;  // a MethodDefToken or a MemberRefToken
    Blob instantiation;
};

struct CustomAttributeProps {
    Token owner;
    Token constructor;
    Blob value;
};

struct PermissionSetProps {
    SecurityAction action{};
    Blob permission;
};

}  // namespace clrscope

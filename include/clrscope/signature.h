// Signature blobs (ECMA-335 II.23.2) as trees that can be parsed, built and written back.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "clrscope/ids.h"
#include "clrscope/metadata_types.h"
#include "clrscope/result.h"
#include "clrscope/tokens.h"

namespace clrscope {

enum class CallingConvention : std::uint8_t {
    managed = 0,
    c = 1,
    standard = 2,
    this_call = 3,
    fast = 4,
    variable_arguments = 5,
    unmanaged = 9,  // modifiers of the result say which; without any, the platform's default
};

// A modreq or a modopt.
struct CustomModifier {
    Token type;
    bool is_required = false;

    bool operator==(const CustomModifier&) const = default;
};

struct ArrayShape {
    std::uint32_t rank = 0;
    std::vector<std::uint32_t> sizes;
    std::vector<std::int32_t> lower_bounds;

    bool operator==(const ArrayShape&) const = default;
};

struct MethodSignature;

// A member that `element` has no use for keeps its default.
struct TypeSignature {
    // For an element that is a whole type, such as ElementType::i4, ::string or ::object.
    TypeSignature(ElementType whole = ElementType::void_type) : element(whole) {}

    // `type` is a TypeDef or a TypeRef. The runtime refuses a value type that is called a class, and the reverse.
    static TypeSignature class_type(Token type);
    static TypeSignature value_type(Token type);
    static TypeSignature generic_inst(TypeSignature generic_type, std::vector<TypeSignature> arguments);
    // A generic parameter of the type, and one of the method.
    static TypeSignature var(std::uint32_t index);
    static TypeSignature mvar(std::uint32_t index);
    static TypeSignature ptr(TypeSignature target);
    static TypeSignature by_ref(TypeSignature target);
    static TypeSignature pinned(TypeSignature local);
    // T[], and T[,] as C# compiles it.
    static TypeSignature sz_array(TypeSignature item);
    static TypeSignature array(TypeSignature item, std::uint32_t rank);
    static TypeSignature fn_ptr(MethodSignature target);

    bool operator==(const TypeSignature& other) const;

    ElementType element;
    Token token;                 // of a class_type or value_type
    std::uint32_t position = 0;  // of a var or mvar
    ClassId class_id{};          // of an `internal`, by which a dynamic method's signature names a type
    std::vector<CustomModifier> modifiers;
    // What a ptr, by_ref, pinned, sz_array or array is of; or a generic_inst's generic type, and then its arguments.
    std::vector<TypeSignature> operands;
    ArrayShape shape;                                 // of an array
    std::shared_ptr<const MethodSignature> function;  // of a fn_ptr
};

struct MethodSignature {
    // static_method(ElementType::void_type, {ElementType::i4}) is `void(int32)`.
    static MethodSignature static_method(TypeSignature result, std::vector<TypeSignature> parameters = {});
    static MethodSignature instance_method(TypeSignature result, std::vector<TypeSignature> parameters = {});
    // For a `calli` of a native function that has the platform's default convention.
    static MethodSignature unmanaged_function(TypeSignature result, std::vector<TypeSignature> parameters = {});

    bool operator==(const MethodSignature&) const = default;

    CallingConvention convention = CallingConvention::managed;
    bool has_this = false;
    bool explicit_this = false;  // `this` is the first of `parameters`
    std::uint32_t generic_parameter_count = 0;
    TypeSignature result;
    std::vector<TypeSignature> parameters;
    // At a call with variable arguments, how many parameters are fixed.
    std::optional<std::uint32_t> sentinel;
};

struct PropertySignature {
    bool has_this = false;
    TypeSignature type;
    std::vector<TypeSignature> parameters;  // an indexer's

    bool operator==(const PropertySignature&) const = default;
};

enum class SignatureKind : std::uint8_t { method, field, property, locals, method_spec };

// Tells what a MemberRef's or a stand-alone signature is, from its first byte. A type spec has no such byte.
Result<SignatureKind> signature_kind_of(Blob blob);

// Each fails with HResult::bad_signature for a blob that is malformed, or past 1 MB or 64 levels of nesting. Bytes
// after the end are ignored, as the runtime ignores them. The result does not point into the blob.
Result<MethodSignature> parse_method_signature(Blob blob);
Result<TypeSignature> parse_field_signature(Blob blob);
Result<PropertySignature> parse_property_signature(Blob blob);
Result<std::vector<TypeSignature>> parse_locals_signature(Blob blob);
Result<TypeSignature> parse_type_spec(Blob blob);
// The generic arguments.
Result<std::vector<TypeSignature>> parse_method_spec(Blob blob);

// Each fails with HResult::bad_signature unless the bytes would parse back to the same tree.
Result<std::vector<std::uint8_t>> write_method_signature(const MethodSignature& method);
Result<std::vector<std::uint8_t>> write_field_signature(const TypeSignature& type);
Result<std::vector<std::uint8_t>> write_property_signature(const PropertySignature& property);
Result<std::vector<std::uint8_t>> write_locals_signature(const std::vector<TypeSignature>& locals);
Result<std::vector<std::uint8_t>> write_type_spec(const TypeSignature& type);
Result<std::vector<std::uint8_t>> write_method_spec(const std::vector<TypeSignature>& arguments);

}  // namespace clrscope

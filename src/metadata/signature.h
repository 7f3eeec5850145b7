// Signature blobs (ECMA-335 II.23.2) as trees.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/failure.h"
#include "base/file.h"

namespace clrscope::metadata {

// The values are those of ELEMENT_TYPE_*.
enum class Element : uint8_t {
    void_type = 0x01,
    boolean,
    character,
    int8,
    uint8,
    int16,
    uint16,
    int32,
    uint32,
    int64,
    uint64,
    float32,
    float64,
    string,
    pointer,
    by_ref,
    value_type,
    class_type,
    type_parameter,
    array,
    generic_instance,
    typed_by_ref,
    native_int = 0x18,
    native_uint,
    function_pointer = 0x1b,
    object,
    vector,  // an array of one dimension that starts at 0
    method_parameter,
    pinned = 0x45,
};

enum class CallingConvention : uint8_t {
    managed = 0,
    c = 1,
    standard = 2,
    this_call = 3,
    fast = 4,
    variable_arguments = 5,
    unmanaged = 9,  // modifiers of the result say which
};

struct Modifier {
    uint32_t type = 0;
    bool is_required = false;

    bool operator==(const Modifier&) const = default;
};

struct ArrayShape {
    uint32_t rank = 0;
    std::vector<uint32_t> sizes;
    std::vector<int32_t> lower_bounds;
};

struct MethodSignature;

struct TypeSignature {
    Element element = Element::void_type;
    uint32_t token = 0;     // of a class or value type
    uint32_t position = 0;  // of a type parameter or method parameter
    std::vector<Modifier> modifiers;
    // What a pointer, reference, array or pinned local is of; or a generic type, and then its arguments.
    std::vector<TypeSignature> operands;
    std::shared_ptr<const ArrayShape> shape;
    std::shared_ptr<const MethodSignature> function;
};

struct MethodSignature {
    CallingConvention convention = CallingConvention::managed;
    bool has_this = false;
    bool explicit_this = false;
    uint32_t generic_parameter_count = 0;
    TypeSignature result;
    std::vector<TypeSignature> parameters;
    // At a call with variable arguments, how many parameters are fixed.
    std::optional<uint32_t> sentinel;
};

// A blob is refused past 1 MB, or 64 levels of nesting. Bytes after its end are ignored, as the runtime ignores them.
Expected<MethodSignature> parse_method_signature(Bytes blob);
Expected<TypeSignature> parse_field_signature(Bytes blob);
Expected<std::vector<TypeSignature>> parse_locals_signature(Bytes blob);
Expected<TypeSignature> parse_type_spec(Bytes blob);
// The generic arguments.
Expected<std::vector<TypeSignature>> parse_method_spec(Bytes blob);

}  // namespace clrscope::metadata

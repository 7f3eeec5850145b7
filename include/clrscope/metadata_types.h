// The enums of ECMA-335 metadata, with the runtime's values.
#pragma once

#include <cstdint>

#include "clrscope/flags.h"

namespace clrscope {

// CorOpenFlags, as far as a profiler may pass them.
enum class OpenFlags : std::uint32_t {
    read = 0,
    write = 0x1,
    no_transform = 0x1000,
};
template <>
inline constexpr bool is_flag_set<OpenFlags> = true;

// CorElementType
enum class ElementType : std::uint32_t {
    end = 0x00,
    void_type = 0x01,
    boolean = 0x02,
    char_type = 0x03,
    i1 = 0x04,
    u1 = 0x05,
    i2 = 0x06,
    u2 = 0x07,
    i4 = 0x08,
    u4 = 0x09,
    i8 = 0x0a,
    u8 = 0x0b,
    r4 = 0x0c,
    r8 = 0x0d,
    string = 0x0e,
    ptr = 0x0f,
    by_ref = 0x10,
    value_type = 0x11,
    class_type = 0x12,
    var = 0x13,
    array = 0x14,
    generic_inst = 0x15,
    typed_by_ref = 0x16,
    i = 0x18,
    u = 0x19,
    fn_ptr = 0x1b,
    object = 0x1c,
    sz_array = 0x1d,
    mvar = 0x1e,
    cmod_reqd = 0x1f,
    cmod_opt = 0x20,
    internal = 0x21,
    sentinel = 0x41,
    pinned = 0x45,
};

// CorTypeAttr. The values under a mask are not bits: compare `attributes & mask` with them.
enum class TypeAttributes : std::uint32_t {
    visibility_mask = 0x7,
    not_public = 0x0,
    public_access = 0x1,
    nested_public = 0x2,
    nested_private = 0x3,
    nested_family = 0x4,
    nested_assembly = 0x5,
    nested_family_and_assembly = 0x6,
    nested_family_or_assembly = 0x7,
    layout_mask = 0x18,
    auto_layout = 0x0,
    sequential_layout = 0x8,
    explicit_layout = 0x10,
    interface_type = 0x20,
    abstract = 0x80,
    sealed = 0x100,
    special_name = 0x400,
    rt_special_name = 0x800,
    imported = 0x1000,
    serializable = 0x2000,
    windows_runtime = 0x4000,
    string_format_mask = 0x30000,
    ansi_class = 0x0,
    unicode_class = 0x10000,
    auto_class = 0x20000,
    custom_format_class = 0x30000,
    has_security = 0x40000,
    before_field_init = 0x100000,
    forwarder = 0x200000,
};
template <>
inline constexpr bool is_flag_set<TypeAttributes> = true;

// CorMethodAttr
enum class MethodAttributes : std::uint32_t {
    member_access_mask = 0x7,
    private_scope = 0x0,
    private_access = 0x1,
    family_and_assembly = 0x2,
    assembly = 0x3,
    family = 0x4,
    family_or_assembly = 0x5,
    public_access = 0x6,
    unmanaged_export = 0x8,
    static_method = 0x10,
    final_method = 0x20,
    virtual_method = 0x40,
    hide_by_sig = 0x80,
    new_slot = 0x100,
    check_access_on_override = 0x200,
    abstract = 0x400,
    special_name = 0x800,
    rt_special_name = 0x1000,
    pinvoke_impl = 0x2000,
    has_security = 0x4000,
    require_sec_object = 0x8000,
};
template <>
inline constexpr bool is_flag_set<MethodAttributes> = true;

// CorMethodImpl
enum class MethodImplAttributes : std::uint32_t {
    code_type_mask = 0x3,
    il = 0x0,
    native = 0x1,
    optil = 0x2,
    runtime = 0x3,
    unmanaged = 0x4,
    no_inlining = 0x8,
    forward_ref = 0x10,
    synchronized = 0x20,
    no_optimization = 0x40,
    preserve_sig = 0x80,
    aggressive_inlining = 0x100,
    aggressive_optimization = 0x200,
    internal_call = 0x1000,
    async = 0x2000,
};
template <>
inline constexpr bool is_flag_set<MethodImplAttributes> = true;

// CorParamAttr
enum class ParamAttributes : std::uint32_t {
    none = 0,
    in = 0x1,
    out = 0x2,
    optional = 0x10,
    has_default = 0x1000,
    has_field_marshal = 0x2000,
};
template <>
inline constexpr bool is_flag_set<ParamAttributes> = true;

// CorGenericParamAttr
enum class GenericParamAttributes : std::uint32_t {
    none = 0,
    covariant = 0x1,
    contravariant = 0x2,
    reference_type_constraint = 0x4,
    not_nullable_value_type_constraint = 0x8,
    default_constructor_constraint = 0x10,
    allow_by_ref_like = 0x20,
};
template <>
inline constexpr bool is_flag_set<GenericParamAttributes> = true;

}  // namespace clrscope

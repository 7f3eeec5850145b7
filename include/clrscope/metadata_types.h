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

// CorFieldAttr
enum class FieldAttributes : std::uint32_t {
    field_access_mask = 0x7,
    private_scope = 0x0,
    private_access = 0x1,
    family_and_assembly = 0x2,
    assembly = 0x3,
    family = 0x4,
    family_or_assembly = 0x5,
    public_access = 0x6,
    static_field = 0x10,
    init_only = 0x20,
    literal = 0x40,
    not_serialized = 0x80,
    has_field_rva = 0x100,
    special_name = 0x200,
    rt_special_name = 0x400,
    has_field_marshal = 0x1000,
    pinvoke_impl = 0x2000,
    has_default = 0x8000,
};
template <>
inline constexpr bool is_flag_set<FieldAttributes> = true;

// CorPropertyAttr
enum class PropertyAttributes : std::uint32_t {
    none = 0,
    special_name = 0x200,
    rt_special_name = 0x400,
    has_default = 0x1000,
};
template <>
inline constexpr bool is_flag_set<PropertyAttributes> = true;

// CorEventAttr
enum class EventAttributes : std::uint32_t {
    none = 0,
    special_name = 0x200,
    rt_special_name = 0x400,
};
template <>
inline constexpr bool is_flag_set<EventAttributes> = true;

// CorMethodSemanticsAttr
enum class MethodSemantics : std::uint32_t {
    setter = 0x1,
    getter = 0x2,
    other = 0x4,
    add_on = 0x8,
    remove_on = 0x10,
    fire = 0x20,
};
template <>
inline constexpr bool is_flag_set<MethodSemantics> = true;

// CorPinvokeMap
enum class PinvokeAttributes : std::uint32_t {
    none = 0,
    no_mangle = 0x1,
    char_set_mask = 0x6,
    char_set_ansi = 0x2,
    char_set_unicode = 0x4,
    char_set_auto = 0x6,
    best_fit_mask = 0x30,
    best_fit_enabled = 0x10,
    best_fit_disabled = 0x20,
    supports_last_error = 0x40,
    call_conv_mask = 0x700,
    call_conv_winapi = 0x100,
    call_conv_cdecl = 0x200,
    call_conv_stdcall = 0x300,
    call_conv_thiscall = 0x400,
    call_conv_fastcall = 0x500,
    throw_on_unmappable_char_mask = 0x3000,
    throw_on_unmappable_char_enabled = 0x1000,
    throw_on_unmappable_char_disabled = 0x2000,
};
template <>
inline constexpr bool is_flag_set<PinvokeAttributes> = true;

// CorDeclSecurity
enum class SecurityAction : std::uint32_t {
    request = 1,
    demand = 2,
    assertion = 3,
    deny = 4,
    permit_only = 5,
    link_time_check = 6,
    inheritance_check = 7,
    request_minimum = 8,
    request_optional = 9,
    request_refuse = 10,
    prejit_grant = 11,
    prejit_denied = 12,
    non_cas_demand = 13,
    non_cas_link_demand = 14,
    non_cas_inheritance = 15,
};

// CorPEKind
enum class PeKindFlags : std::uint32_t {
    none = 0,
    il_only = 0x1,
    requires_32_bit = 0x2,
    pe32_plus = 0x4,
    unmanaged_32_bit = 0x8,
    prefers_32_bit = 0x10,
};
template <>
inline constexpr bool is_flag_set<PeKindFlags> = true;

// CorSaveSize
enum class SaveSize : std::uint32_t {
    accurate = 0,
    quick = 1,
};

}  // namespace clrscope

// The slots of IMetaDataEmit and IMetaDataEmit2.
#pragma once

#include "clrscope/com/info_types.h"
#include "clrscope/com/unknown.h"
#include "clrscope/metadata_types.h"
#include "clrscope/tokens.h"

namespace clrscope::com {

// COR_SECATTR
struct SecurityAttributeEntry {
    Token constructor;
    const std::uint8_t* value;
    U32 size;
};

// A list of tokens ends in a nil one, and a list of offsets in the field 0x04000000.
struct IMetaDataEmit : IUnknown {
    static constexpr Guid iid{"BA3FEE4C-ECB9-4E41-83B7-183FA41CD859"};
    Method<const char16_t*> set_module_props;
    Method<const char16_t*, U32> save;
    Method<Object*, U32> save_to_stream;
    Method<SaveSize, U32*> get_save_size;
    Method<const char16_t*, TypeAttributes, Token, const Token*, TypeDefToken*> define_type_def;
    Method<const char16_t*, TypeAttributes, Token, const Token*, TypeDefToken, TypeDefToken*> define_nested_type;
    Method<Object*> set_handler;
    Method<TypeDefToken, const char16_t*, MethodAttributes, const std::uint8_t*, U32, U32, MethodImplAttributes,
           MethodDefToken*>
        define_method;
    Method<TypeDefToken, Token, Token> define_method_impl;
    Method<Token, const char16_t*, TypeRefToken*> define_type_ref_by_name;
    Method<Object*, const std::uint8_t*, U32, Object*, TypeDefToken, Object*, TypeRefToken*> define_import_type;
    Method<Token, const char16_t*, const std::uint8_t*, U32, MemberRefToken*> define_member_ref;
    Method<Object*, const std::uint8_t*, U32, Object*, Token, Object*, Token, MemberRefToken*> define_import_member;
    Method<TypeDefToken, const char16_t*, EventAttributes, Token, MethodDefToken, MethodDefToken, MethodDefToken,
           const Token*, EventToken*>
        define_event;
    Method<TypeDefToken, U32, const FieldOffset*, U32> set_class_layout;
    Method<TypeDefToken> delete_class_layout;
    Method<Token, const std::uint8_t*, U32> set_field_marshal;
    Method<Token> delete_field_marshal;
    Method<Token, SecurityAction, const std::uint8_t*, U32, PermissionToken*> define_permission_set;
    Method<MethodDefToken, U32> set_rva;
    Method<const std::uint8_t*, U32, SignatureToken*> get_token_from_sig;
    Method<const char16_t*, ModuleRefToken*> define_module_ref;
    Method<MemberRefToken, Token> set_parent;
    Method<const std::uint8_t*, U32, TypeSpecToken*> get_token_from_type_spec;
    Method<std::uint8_t*, U32> save_to_memory;
    Method<const char16_t*, U32, StringToken*> define_user_string;
    Method<Token> delete_token;
    Method<MethodDefToken, MethodAttributes, U32, MethodImplAttributes> set_method_props;
    Method<TypeDefToken, TypeAttributes, Token, const Token*> set_type_def_props;
    Method<EventToken, EventAttributes, Token, MethodDefToken, MethodDefToken, MethodDefToken, const Token*>
        set_event_props;
    Method<Token, SecurityAction, const std::uint8_t*, U32, PermissionToken*> set_permission_set_props;
    Method<Token, PinvokeAttributes, const char16_t*, ModuleRefToken> define_pinvoke_map;
    Method<Token, PinvokeAttributes, const char16_t*, ModuleRefToken> set_pinvoke_map;
    Method<Token> delete_pinvoke_map;
    Method<Token, Token, const std::uint8_t*, U32, CustomAttributeToken*> define_custom_attribute;
    Method<CustomAttributeToken, const std::uint8_t*, U32> set_custom_attribute_value;
    Method<TypeDefToken, const char16_t*, FieldAttributes, const std::uint8_t*, U32, ElementType, const void*, U32,
           FieldDefToken*>
        define_field;
    Method<TypeDefToken, const char16_t*, PropertyAttributes, const std::uint8_t*, U32, ElementType, const void*, U32,
           MethodDefToken, MethodDefToken, const Token*, PropertyToken*>
        define_property;
    Method<MethodDefToken, U32, const char16_t*, ParamAttributes, ElementType, const void*, U32, ParamDefToken*>
        define_param;
    Method<FieldDefToken, FieldAttributes, ElementType, const void*, U32> set_field_props;
    Method<PropertyToken, PropertyAttributes, ElementType, const void*, U32, MethodDefToken, MethodDefToken,
           const Token*>
        set_property_props;
    Method<ParamDefToken, const char16_t*, ParamAttributes, ElementType, const void*, U32> set_param_props;
    Method<Token, const SecurityAttributeEntry*, U32, U32*> define_security_attribute_set;
    Method<Object*> apply_edit_and_continue;
    Method<Object*, const std::uint8_t*, U32, Object*, const std::uint8_t*, U32, Object*, Object*, std::uint8_t*, U32,
           U32*>
        translate_sig_with_scope;
    Method<MethodDefToken, MethodImplAttributes> set_method_impl_flags;
    Method<FieldDefToken, U32> set_field_rva;
    Method<Object*, Object*, Object*> merge;
    Method<> merge_end;
};

struct IMetaDataEmit2 : IMetaDataEmit {
    static constexpr Guid iid{"F5DD9950-F693-42E6-830E-7B833E8146A9"};
    Method<Token, const std::uint8_t*, U32, MethodSpecToken*> define_method_spec;
    Method<SaveSize, U32*> get_delta_save_size;
    Method<const char16_t*, U32> save_delta;
    Method<Object*, U32> save_delta_to_stream;
    Method<std::uint8_t*, U32> save_delta_to_memory;
    Method<Token, U32, GenericParamAttributes, const char16_t*, U32, const Token*, GenericParamToken*>
        define_generic_param;
    Method<GenericParamToken, GenericParamAttributes, const char16_t*, U32, const Token*> set_generic_param_props;
    Method<> reset_enc_log;
};

}  // namespace clrscope::com

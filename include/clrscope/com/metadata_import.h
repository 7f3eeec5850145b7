// The slots of IMetaDataImport and IMetaDataImport2.
#pragma once

#include "clrscope/com/info_types.h"
#include "clrscope/com/unknown.h"
#include "clrscope/metadata_enum.h"
#include "clrscope/metadata_types.h"
#include "clrscope/tokens.h"

namespace clrscope::com {

struct IMetaDataImport : IUnknown {
    static constexpr Guid iid{"7DAC8207-D3AE-4C75-9B67-92801A497D44"};
    MethodReturning<void, EnumHandle> close_enum;
    Method<EnumHandle, U32*> count_enum;
    Method<EnumHandle, U32> reset_enum;
    Method<EnumHandle*, TypeDefToken*, U32, U32*> enum_type_defs;
    Method<EnumHandle*, TypeDefToken, InterfaceImplToken*, U32, U32*> enum_interface_impls;
    Method<EnumHandle*, TypeRefToken*, U32, U32*> enum_type_refs;
    Method<const char16_t*, Token, TypeDefToken*> find_type_def_by_name;
    Method<char16_t*, U32, U32*, Guid*> get_scope_props;
    Method<ModuleToken*> get_module_from_scope;
    Method<TypeDefToken, char16_t*, U32, U32*, TypeAttributes*, Token*> get_type_def_props;
    Method<InterfaceImplToken, TypeDefToken*, Token*> get_interface_impl_props;
    Method<TypeRefToken, Token*, char16_t*, U32, U32*> get_type_ref_props;
    Method<TypeRefToken, const Guid*, Object**, TypeDefToken*> resolve_type_ref;
    Method<EnumHandle*, TypeDefToken, Token*, U32, U32*> enum_members;
    Method<EnumHandle*, TypeDefToken, const char16_t*, Token*, U32, U32*> enum_members_with_name;
    Method<EnumHandle*, TypeDefToken, MethodDefToken*, U32, U32*> enum_methods;
    Method<EnumHandle*, TypeDefToken, const char16_t*, MethodDefToken*, U32, U32*> enum_methods_with_name;
    Method<EnumHandle*, TypeDefToken, FieldDefToken*, U32, U32*> enum_fields;
    Method<EnumHandle*, TypeDefToken, const char16_t*, FieldDefToken*, U32, U32*> enum_fields_with_name;
    Method<EnumHandle*, MethodDefToken, ParamDefToken*, U32, U32*> enum_params;
    Method<EnumHandle*, Token, MemberRefToken*, U32, U32*> enum_member_refs;
    Method<EnumHandle*, TypeDefToken, Token*, Token*, U32, U32*> enum_method_impls;
    Method<EnumHandle*, Token, SecurityAction, PermissionToken*, U32, U32*> enum_permission_sets;
    Method<TypeDefToken, const char16_t*, const std::uint8_t*, U32, Token*> find_member;
    Method<TypeDefToken, const char16_t*, const std::uint8_t*, U32, MethodDefToken*> find_method;
    Method<TypeDefToken, const char16_t*, const std::uint8_t*, U32, FieldDefToken*> find_field;
    Method<Token, const char16_t*, const std::uint8_t*, U32, MemberRefToken*> find_member_ref;
    Method<MethodDefToken, TypeDefToken*, char16_t*, U32, U32*, MethodAttributes*, const std::uint8_t**, U32*, U32*,
           MethodImplAttributes*>
        get_method_props;
    Method<MemberRefToken, Token*, char16_t*, U32, U32*, const std::uint8_t**, U32*> get_member_ref_props;
    Method<EnumHandle*, TypeDefToken, PropertyToken*, U32, U32*> enum_properties;
    Method<EnumHandle*, TypeDefToken, EventToken*, U32, U32*> enum_events;
    Method<EventToken, TypeDefToken*, char16_t*, U32, U32*, EventAttributes*, Token*, MethodDefToken*, MethodDefToken*,
           MethodDefToken*, MethodDefToken*, U32, U32*>
        get_event_props;
    Method<EnumHandle*, MethodDefToken, Token*, U32, U32*> enum_method_semantics;
    Method<MethodDefToken, Token, MethodSemantics*> get_method_semantics;
    Method<TypeDefToken, U32*, FieldOffset*, U32, U32*, U32*> get_class_layout;
    Method<Token, const std::uint8_t**, U32*> get_field_marshal;
    Method<Token, U32*, MethodImplAttributes*> get_rva;
    Method<PermissionToken, SecurityAction*, const std::uint8_t**, U32*> get_permission_set_props;
    Method<SignatureToken, const std::uint8_t**, U32*> get_sig_from_token;
    Method<ModuleRefToken, char16_t*, U32, U32*> get_module_ref_props;
    Method<EnumHandle*, ModuleRefToken*, U32, U32*> enum_module_refs;
    Method<TypeSpecToken, const std::uint8_t**, U32*> get_type_spec_from_token;
    Method<Token, const char**> get_name_from_token;
    Method<EnumHandle*, Token*, U32, U32*> enum_unresolved_methods;
    Method<StringToken, char16_t*, U32, U32*> get_user_string;
    Method<Token, PinvokeAttributes*, char16_t*, U32, U32*, ModuleRefToken*> get_pinvoke_map;
    Method<EnumHandle*, SignatureToken*, U32, U32*> enum_signatures;
    Method<EnumHandle*, TypeSpecToken*, U32, U32*> enum_type_specs;
    Method<EnumHandle*, StringToken*, U32, U32*> enum_user_strings;
    Method<MethodDefToken, U32, ParamDefToken*> get_param_for_method_index;
    Method<EnumHandle*, Token, Token, CustomAttributeToken*, U32, U32*> enum_custom_attributes;
    Method<CustomAttributeToken, Token*, Token*, const std::uint8_t**, U32*> get_custom_attribute_props;
    Method<Token, const char16_t*, TypeRefToken*> find_type_ref;
    Method<Token, TypeDefToken*, char16_t*, U32, U32*, U32*, const std::uint8_t**, U32*, U32*, MethodImplAttributes*,
           ElementType*, const void**, U32*>
        get_member_props;
    Method<FieldDefToken, TypeDefToken*, char16_t*, U32, U32*, FieldAttributes*, const std::uint8_t**, U32*,
           ElementType*, const void**, U32*>
        get_field_props;
    Method<PropertyToken, TypeDefToken*, char16_t*, U32, U32*, PropertyAttributes*, const std::uint8_t**, U32*,
           ElementType*, const void**, U32*, MethodDefToken*, MethodDefToken*, MethodDefToken*, U32, U32*>
        get_property_props;
    Method<ParamDefToken, MethodDefToken*, U32*, char16_t*, U32, U32*, ParamAttributes*, ElementType*, const void**,
           U32*>
        get_param_props;
    Method<Token, const char16_t*, const std::uint8_t**, U32*> get_custom_attribute_by_name;
    MethodReturning<Bool, Token> is_valid_token;
    Method<TypeDefToken, TypeDefToken*> get_nested_class_props;
    Method<const std::uint8_t*, U32, PinvokeAttributes*> get_native_call_conv_from_sig;
    Method<Token, Bool*> is_global;
};

struct IMetaDataImport2 : IMetaDataImport {
    static constexpr Guid iid{"FCE5EFA0-8BBA-4F8E-A036-8F2022B08466"};
    Method<EnumHandle*, Token, GenericParamToken*, U32, U32*> enum_generic_params;
    Method<GenericParamToken, U32*, GenericParamAttributes*, Token*, U32*, char16_t*, U32, U32*>
        get_generic_param_props;
    Method<MethodSpecToken, Token*, const std::uint8_t**, U32*> get_method_spec_props;
    Method<EnumHandle*, GenericParamToken, GenericParamConstraintToken*, U32, U32*> enum_generic_param_constraints;
    Method<GenericParamConstraintToken, GenericParamToken*, Token*> get_generic_param_constraint_props;
    Method<PeKindFlags*, U32*> get_pe_kind;
    Method<char16_t*, U32, U32*> get_version_string;
    Method<EnumHandle*, Token, MethodSpecToken*, U32, U32*> enum_method_specs;
};

}  // namespace clrscope::com

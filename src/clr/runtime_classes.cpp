// The calls about classes, their layout and their static fields.
#include "clr/info_calls.h"

namespace clrscope {

using namespace clr;
using namespace com;

Result<ClassId> Runtime::get_class_from_token(ModuleId module, TypeDefToken type) const {
    return get_one(*this, &ICorProfilerInfo::get_class_from_token, module, type);
}

Result<ClassId> Runtime::get_class_from_token_and_type_args(ModuleId module, TypeDefToken type,
                                                            std::span<const ClassId> type_arguments) const {
    if (has_none(type_arguments)) return HResult::invalid_argument;
    return get_one(*this, &ICorProfilerInfo2::get_class_from_token_and_type_args, module, type,
                   count_of(type_arguments), type_arguments.data());
}

Result<ClassIdInfo> Runtime::get_class_id_info(ClassId class_id) const {
    ClassIdInfo info;
    return filled_if(call(&ICorProfilerInfo::get_class_id_info, class_id, &info.module, &info.token), info);
}

Result<ClassIdInfo2> Runtime::get_class_id_info2(ClassId class_id) const {
    ClassIdInfo2 info;
    const Status status = read_list(info.type_arguments, [&](U32 capacity, U32* count, ClassId* arguments) {
        return call(&ICorProfilerInfo2::get_class_id_info2, class_id, &info.module, &info.token, &info.parent, capacity,
                    count, arguments);
    });
    return filled_if(status, info);
}

Result<std::optional<ArrayClassInfo>> Runtime::is_array_class(ClassId class_id) const {
    ArrayClassInfo info;
    const HResult code =
        call(&ICorProfilerInfo::is_array_class, class_id, &info.element_type, &info.element_class, &info.rank);
    if (failed(code)) return code;
    if (code == HResult::ok_false) return std::nullopt;
    return info;
}

Result<ClassLayout> Runtime::get_class_layout(ClassId class_id) const {
    ClassLayout layout;
    const Status status = read_list(layout.fields, [&](U32 capacity, U32* count, FieldOffset* fields) {
        return call(&ICorProfilerInfo2::get_class_layout, class_id, fields, capacity, count, &layout.size);
    });
    return filled_if(status, layout);
}

Result<U32> Runtime::get_box_class_layout(ClassId class_id) const {
    return get_one(*this, &ICorProfilerInfo2::get_box_class_layout, class_id);
}

Result<StringLayout> Runtime::get_string_layout() const {
    StringLayout layout;
    return filled_if(call(&ICorProfilerInfo2::get_string_layout, &layout.buffer_length_offset, &layout.length_offset,
                          &layout.buffer_offset),
                     layout);
}

Result<StringLayout2> Runtime::get_string_layout2() const {
    StringLayout2 layout;
    return filled_if(call(&ICorProfilerInfo3::get_string_layout2, &layout.length_offset, &layout.buffer_offset),
                     layout);
}

Result<StaticType> Runtime::get_static_field_info(ClassId class_id, FieldDefToken field) const {
    return get_one(*this, &ICorProfilerInfo2::get_static_field_info, class_id, field);
}

Result<Address> Runtime::get_rva_static_address(ClassId class_id, FieldDefToken field) const {
    return get_one(*this, &ICorProfilerInfo2::get_rva_static_address, class_id, field);
}

Result<Address> Runtime::get_app_domain_static_address(ClassId class_id, FieldDefToken field,
                                                       AppDomainId app_domain) const {
    return get_one(*this, &ICorProfilerInfo2::get_app_domain_static_address, class_id, field, app_domain);
}

Result<Address> Runtime::get_context_static_address(ClassId class_id, FieldDefToken field, ContextId context) const {
    return get_one(*this, &ICorProfilerInfo2::get_context_static_address, class_id, field, context);
}

Result<Address> Runtime::get_thread_static_address(ClassId class_id, FieldDefToken field, ThreadId thread) const {
    return get_one(*this, &ICorProfilerInfo2::get_thread_static_address, class_id, field, thread);
}

Result<Address> Runtime::get_thread_static_address2(ClassId class_id, FieldDefToken field, AppDomainId app_domain,
                                                    ThreadId thread) const {
    return get_one(*this, &ICorProfilerInfo3::get_thread_static_address2, class_id, field, app_domain, thread);
}

}  // namespace clrscope

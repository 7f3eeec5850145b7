// The calls about functions and their native code.
#include "clr/info_calls.h"

namespace clrscope {

using namespace clr;
using namespace com;

Result<Enumerator<FunctionVersion>> Runtime::enum_jited_functions() const {
    return get_enumerator<FunctionVersion>(*this, &ICorProfilerInfo3::enum_jited_functions);
}

Result<Enumerator<FunctionVersion>> Runtime::enum_jited_functions2() const {
    return get_enumerator<FunctionVersion>(*this, &ICorProfilerInfo4::enum_jited_functions2);
}

Result<FunctionId> Runtime::get_function_from_ip(Address ip) const {
    return get_one(*this, &ICorProfilerInfo::get_function_from_ip, ip);
}

Result<FunctionVersion> Runtime::get_function_from_ip2(Address ip) const {
    FunctionVersion found;
    return filled_if(call(&ICorProfilerInfo4::get_function_from_ip2, ip, &found.function, &found.rejit), found);
}

Result<FunctionVersion> Runtime::get_function_from_ip3(Address ip) const {
    FunctionVersion found;
    return filled_if(call(&ICorProfilerInfo8::get_function_from_ip3, ip, &found.function, &found.rejit), found);
}

Result<FunctionId> Runtime::get_function_from_token(ModuleId module, Token method) const {
    return get_one(*this, &ICorProfilerInfo::get_function_from_token, module, method);
}

Result<FunctionId> Runtime::get_function_from_token_and_type_args(ModuleId module, MethodDefToken method, ClassId owner,
                                                                  std::span<const ClassId> type_arguments) const {
    if (has_none(type_arguments)) return HResult::invalid_argument;
    return get_one(*this, &ICorProfilerInfo2::get_function_from_token_and_type_args, module, method, owner,
                   count_of(type_arguments), type_arguments.data());
}

Result<FunctionInfo> Runtime::get_function_info(FunctionId function) const {
    FunctionInfo info;
    return filled_if(call(&ICorProfilerInfo::get_function_info, function, &info.class_id, &info.module, &info.token),
                     info);
}

Result<FunctionInfo2> Runtime::get_function_info2(FunctionId function, FrameInfo frame) const {
    FunctionInfo2 info;
    const Status status = read_list(info.type_arguments, [&](U32 capacity, U32* count, ClassId* arguments) {
        return call(&ICorProfilerInfo2::get_function_info2, function, frame, &info.class_id, &info.module, &info.token,
                    capacity, count, arguments);
    });
    return filled_if(status, info);
}

Result<bool> Runtime::is_function_dynamic(FunctionId function) const {
    return get_one(*this, &ICorProfilerInfo8::is_function_dynamic, function).transform(is_true);
}

Result<DynamicFunctionInfo> Runtime::get_dynamic_function_info(FunctionId function) const {
    DynamicFunctionInfo info;
    const std::uint8_t* signature = nullptr;
    U32 signature_size = 0;
    const Status status = read_name(info.name, [&](U32 capacity, U32* count, char16_t* text) {
        return call(&ICorProfilerInfo8::get_dynamic_function_info, function, &info.module, &signature, &signature_size,
                    capacity, count, text);
    });
    info.signature = {signature, signature_size};
    return filled_if(status, info);
}

Result<Inliners> Runtime::enum_ngen_module_methods_inlining_this_method(ModuleId inliners_module,
                                                                        ModuleMethod inlinee) const {
    Bool is_incomplete{};
    return get_enumerator<ModuleMethod>(*this, &ICorProfilerInfo6::enum_ngen_module_methods_inlining_this_method,
                                        inliners_module, inlinee.module, inlinee.token, &is_incomplete)
        .transform(
            [&](Enumerator<ModuleMethod> methods) { return Inliners{std::move(methods), is_true(is_incomplete)}; });
}

Result<Object*> Runtime::open_meta_data(FunctionId function, const Guid& iid, MethodDefToken& token) const {
    Object* opened = nullptr;
    return filled_if(call(&ICorProfilerInfo::get_token_and_meta_data_from_function, function, &iid, &opened, &token),
                     opened);
}

Result<std::vector<Address>> Runtime::get_native_code_start_addresses(FunctionId function, ReJitId rejit) const {
    return get_list(*this, &ICorProfilerInfo9::get_native_code_start_addresses, function, rejit);
}

Result<CodeRange> Runtime::get_code_info(FunctionId function) const {
    Address start = 0;
    return get_one(*this, &ICorProfilerInfo::get_code_info, function, &start).transform([&](U32 size) {
        return CodeRange{start, size};
    });
}

Result<std::vector<CodeRange>> Runtime::get_code_info2(FunctionId function) const {
    return get_list(*this, &ICorProfilerInfo2::get_code_info2, function);
}

Result<std::vector<CodeRange>> Runtime::get_code_info3(FunctionId function, ReJitId rejit) const {
    return get_list(*this, &ICorProfilerInfo4::get_code_info3, function, rejit);
}

Result<std::vector<CodeRange>> Runtime::get_code_info4(Address native_code_start) const {
    return get_list(*this, &ICorProfilerInfo9::get_code_info4, native_code_start);
}

Result<std::vector<IlToNativeMapEntry>> Runtime::get_il_to_native_mapping(FunctionId function) const {
    return get_list(*this, &ICorProfilerInfo::get_il_to_native_mapping, function);
}

Result<std::vector<IlToNativeMapEntry>> Runtime::get_il_to_native_mapping2(FunctionId function, ReJitId rejit) const {
    return get_list(*this, &ICorProfilerInfo4::get_il_to_native_mapping2, function, rejit);
}

Result<std::vector<IlToNativeMapEntry>> Runtime::get_il_to_native_mapping3(Address native_code_start) const {
    return get_list(*this, &ICorProfilerInfo9::get_il_to_native_mapping3, native_code_start);
}

}  // namespace clrscope

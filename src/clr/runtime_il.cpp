// The calls that read and replace IL, of the runtime and of the objects that it hands out for that.
#include <limits>

#include "clr/info_calls.h"
#include "clrscope/callback_arguments.h"

namespace clrscope {

using namespace clr;
using namespace com;

namespace {

struct MethodColumns {
    explicit MethodColumns(std::span<const ModuleMethod> methods) {
        for (const auto& [module, token] : methods) {
            modules.push_back(module);
            tokens.push_back(token);
        }
    }

    std::vector<ModuleId> modules;
    std::vector<MethodDefToken> tokens;
};

}  // namespace

Result<Blob> Runtime::get_il_function_body(ModuleId module, MethodDefToken method) const {
    const std::uint8_t* start = nullptr;
    return get_one(*this, &ICorProfilerInfo::get_il_function_body, module, method, &start).transform([&](U32 size) {
        return Blob(start, size);
    });
}

Result<MethodMalloc> Runtime::get_il_function_body_allocator(ModuleId module) const {
    return get_one(*this, &ICorProfilerInfo::get_il_function_body_allocator, module).transform([](Object* allocator) {
        return MethodMalloc(ComPtr<IMethodMalloc>::adopt(allocator));
    });
}

Status Runtime::set_il_function_body(ModuleId module, MethodDefToken method, MethodMemory body) const {
    return call(&ICorProfilerInfo::set_il_function_body, module, method, body.bytes.data());
}

Status Runtime::set_il_instrumented_code_map(FunctionId function, bool is_first,
                                             std::span<const IlMapEntry> map) const {
    return call(&ICorProfilerInfo::set_il_instrumented_code_map, function, Bool{is_first}, count_of(map), map.data());
}

Status Runtime::request_rejit(std::span<const ModuleMethod> methods) const {
    const MethodColumns columns(methods);
    return call(&ICorProfilerInfo4::request_rejit, count_of(methods), columns.modules.data(), columns.tokens.data());
}

Status Runtime::request_rejit_with_inliners(ReJitFlags flags, std::span<const ModuleMethod> methods) const {
    const MethodColumns columns(methods);
    return call(&ICorProfilerInfo10::request_rejit_with_inliners, flags, count_of(methods), columns.modules.data(),
                columns.tokens.data());
}

Result<std::vector<Status>> Runtime::request_revert(std::span<const ModuleMethod> methods) const {
    const MethodColumns columns(methods);
    std::vector<HResult> codes(methods.size());
    const HResult code = call(&ICorProfilerInfo4::request_revert, count_of(methods), columns.modules.data(),
                              columns.tokens.data(), codes.data());
    if (failed(code)) return code;
    return std::vector<Status>(codes.begin(), codes.end());
}

Result<std::vector<ReJitId>> Runtime::get_rejit_ids(FunctionId function) const {
    return get_list(*this, &ICorProfilerInfo4::get_rejit_ids, function);
}

Result<MethodMemory> MethodMalloc::alloc(std::size_t size) const {
    if (size > std::numeric_limits<U32>::max()) return HResult::invalid_argument;
    void* start = allocator_.call(&IMethodMalloc::alloc, static_cast<U32>(size));
    if (!start) return HResult::out_of_memory;
    return MethodMemory{{static_cast<std::uint8_t*>(start), size}};
}

Status FunctionControl::set_codegen_flags(CodegenFlags flags) const {
    return control_.call(&ICorProfilerFunctionControl::set_codegen_flags, flags);
}

Status FunctionControl::set_il_function_body(Blob body) const {
    return control_.call(&ICorProfilerFunctionControl::set_il_function_body, count_of(body), body.data());
}

Status FunctionControl::set_il_instrumented_code_map(std::span<const IlMapEntry> map) const {
    return control_.call(&ICorProfilerFunctionControl::set_il_instrumented_code_map, count_of(map), map.data());
}

}  // namespace clrscope

// What Mono keeps about a compiled method when it runs with --debug: the structures of mono-debug.h.
#pragma once

#include <memory>

#include "clrscope/mono/handles.h"
#include "mono/api.h"

namespace clrscope::mono {

// MonoDebugVarInfo
struct Variable {
    uint32_t mode_and_register;
    int32_t offset;
    uint32_t size, begin_scope, end_scope;
    void* type;
};

// The start of MonoDebugMethodJitInfo.
struct DebugInfo {
    Address code_start;
    uint32_t code_size, prologue_end, epilogue_begin;
    const void* wrapper;
    uint32_t line_count;
    const IlOffset* lines;
    uint32_t has_variables, parameter_count;
    const Variable *self, *parameters;
    uint32_t local_count;
    const Variable* locals;
};

// In the current domain. Null, or all zeros, if there is none.
inline std::unique_ptr<DebugInfo, void (*)(void*)> find_debug_info(Method method) {
    return {static_cast<DebugInfo*>(api.debug_find_method(method.raw(), api.domain_get())),
            api.debug_free_method_jit_info};
}

}  // namespace clrscope::mono

// The slots of the two interfaces through which a method gets a new body.
#pragma once

#include "clrscope/com/unknown.h"
#include "clrscope/profiling_types.h"

namespace clrscope::com {

struct ICorProfilerFunctionControl : IUnknown {
    static constexpr Guid iid{"F0963021-E1EA-4732-8581-E01B0BD3C0C6"};
    Method<CodegenFlags> set_codegen_flags;
    Method<U32, const std::uint8_t*> set_il_function_body;
    Method<U32, const IlMapEntry*> set_il_instrumented_code_map;
};

struct IMethodMalloc : IUnknown {
    static constexpr Guid iid{"A0EFB28B-6EE2-4D7B-B983-A75EF7BEEDB8"};
    MethodReturning<void*, U32> alloc;
};

}  // namespace clrscope::com

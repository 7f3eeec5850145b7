// The structures and function types that only the runtime's own slots take.
#pragma once

#include "clrscope/com/unknown.h"
#include "clrscope/profiling_types.h"

namespace clrscope::com {

// COR_PRF_FUNCTION_ARGUMENT_INFO
struct ArgumentInfo {
    U32 range_count;
    U32 total_size;
    ArgumentRange ranges[1];  // the first of range_count
};

// COR_PRF_EVENTPIPE_PROVIDER_CONFIG
struct EventPipeProviderConfig {
    const char16_t* name;
    std::uint64_t keywords;
    EventLevel level;
    const char16_t* filter_data;
};

// COR_PRF_EVENTPIPE_PARAM_DESC
struct EventPipeParamDesc {
    EventParameterType type;
    EventParameterType element_type;
    const char16_t* name;
};

// COR_PRF_EVENT_DATA
struct EventData {
    std::uint64_t address;
    U32 size;
    U32 reserved;
};

// COR_PRF_FILTER_DATA
struct FilterData {
    std::uint64_t address;
    U32 size;
    U32 type;
};

// What a FunctionIdMapper returned for the function, or else its FunctionId.
using ClientId = std::uintptr_t;

using FunctionIdMapper = ClientId CLRSCOPE_CALL(FunctionId, Bool* hook);
using FunctionIdMapper2 = ClientId CLRSCOPE_CALL(FunctionId, void* state, Bool* hook);
using FunctionEnter = void CLRSCOPE_CALL(FunctionId);
using FunctionLeave = FunctionEnter;
using FunctionTailcall = FunctionEnter;
using FunctionEnter2 = void CLRSCOPE_CALL(FunctionId, ClientId, FrameInfo, ArgumentInfo*);
using FunctionLeave2 = void CLRSCOPE_CALL(FunctionId, ClientId, FrameInfo, ArgumentRange*);
using FunctionTailcall2 = void CLRSCOPE_CALL(FunctionId, ClientId, FrameInfo);
using FunctionEnter3 = void CLRSCOPE_CALL(ClientId);
using FunctionLeave3 = FunctionEnter3;
using FunctionTailcall3 = FunctionEnter3;
using FunctionEnter3WithInfo = void CLRSCOPE_CALL(ClientId, EltInfo);
using FunctionLeave3WithInfo = FunctionEnter3WithInfo;
using FunctionTailcall3WithInfo = FunctionEnter3WithInfo;
using StackSnapshotCallback = HResult CLRSCOPE_CALL(FunctionId, Address ip, FrameInfo, U32 context_size,
                                                    std::uint8_t* context, void* state);
// The runtime declares these two with BOOL and calls them as returning a C++ bool, so they must return 0 or 1.
using ObjectReferenceCallback = Bool CLRSCOPE_CALL(ObjectId root, ObjectId* reference, void* state);
using ObjectCallback = Bool CLRSCOPE_CALL(ObjectId, void* state);
using EventPipeProviderCallback = void CLRSCOPE_CALL(const std::uint8_t* source_id, U32 is_enabled, std::uint8_t level,
                                                     std::uint64_t match_any_keywords, std::uint64_t match_all_keywords,
                                                     FilterData*, void* state);

}  // namespace clrscope::com

// The calls that set enter, leave and tail-call hooks, and those that a hook makes.
#include <algorithm>
#include <cstddef>

#include "clr/info_calls.h"

namespace clrscope {

using namespace clr;
using namespace com;

Status Runtime::set_function_id_mapper(FunctionIdMapper* mapper) const {
    return call(&ICorProfilerInfo::set_function_id_mapper, mapper);
}

Status Runtime::set_function_id_mapper2(FunctionIdMapper2* mapper, void* state) const {
    return call(&ICorProfilerInfo3::set_function_id_mapper2, mapper, state);
}

Status Runtime::set_enter_leave_function_hooks(FunctionEnter* enter, FunctionLeave* leave,
                                               FunctionTailcall* tailcall) const {
    return call(&ICorProfilerInfo::set_enter_leave_function_hooks, enter, leave, tailcall);
}

Status Runtime::set_enter_leave_function_hooks2(FunctionEnter2* enter, FunctionLeave2* leave,
                                                FunctionTailcall2* tailcall) const {
    return call(&ICorProfilerInfo2::set_enter_leave_function_hooks2, enter, leave, tailcall);
}

Status Runtime::set_enter_leave_function_hooks3(FunctionEnter3* enter, FunctionLeave3* leave,
                                                FunctionTailcall3* tailcall) const {
    return call(&ICorProfilerInfo3::set_enter_leave_function_hooks3, enter, leave, tailcall);
}

Status Runtime::set_enter_leave_function_hooks3_with_info(FunctionEnter3WithInfo* enter, FunctionLeave3WithInfo* leave,
                                                          FunctionTailcall3WithInfo* tailcall) const {
    return call(&ICorProfilerInfo3::set_enter_leave_function_hooks3_with_info, enter, leave, tailcall);
}

Result<EnterInfo> Runtime::get_function_enter3_info(FunctionId function, EltInfo call_info) const {
    EnterInfo info;
    std::vector<ArgumentInfo> room(8);
    const auto ask = [&] {
        U32 size = count_of(room) * sizeof(ArgumentInfo);
        const HResult code =
            call(&ICorProfilerInfo3::get_function_enter3_info, function, call_info, &info.frame, &size, room.data());
        if (code == HResult::insufficient_buffer) room.resize(size / sizeof(ArgumentInfo) + 1);
        return code;
    };
    HResult code = ask();
    if (code == HResult::insufficient_buffer) code = ask();
    if (failed(code)) return code;
    info.arguments.resize(room[0].range_count);
    std::copy_n(reinterpret_cast<const std::byte*>(room.data()) + offsetof(ArgumentInfo, ranges),
                info.arguments.size() * sizeof(ArgumentRange), reinterpret_cast<std::byte*>(info.arguments.data()));
    return info;
}

Result<LeaveInfo> Runtime::get_function_leave3_info(FunctionId function, EltInfo call_info) const {
    LeaveInfo info;
    return filled_if(call(&ICorProfilerInfo3::get_function_leave3_info, function, call_info, &info.frame, &info.result),
                     info);
}

Result<FrameInfo> Runtime::get_function_tailcall3_info(FunctionId function, EltInfo call_info) const {
    return get_one(*this, &ICorProfilerInfo3::get_function_tailcall3_info, function, call_info);
}

}  // namespace clrscope

// Reads a hooked call's arguments, result and frame.
#include "clrscope/hooks.h"

namespace clrscope {
namespace {

Blob bytes_of_range(ArgumentRange range) { return {reinterpret_cast<const std::uint8_t*>(range.start), range.length}; }

// Under HookDetail::calls_only the runtime would blame the order of calls instead.
Status needs_info(EltInfo info) { return info == EltInfo{} ? HResult::inconsistent_with_flags : HResult::ok; }

}  // namespace

Result<std::vector<Blob>> EnteringCall::arguments() const {
    return needs_info(info_)
        .and_then([&] { return runtime_.get_function_enter3_info(function_, info_); })
        .transform([](const EnterInfo& entered) {
            std::vector<Blob> arguments;
            arguments.reserve(entered.arguments.size());
            for (const ArgumentRange range : entered.arguments) arguments.push_back(bytes_of_range(range));
            return arguments;
        });
}

Result<FrameInfo> EnteringCall::frame() const {
    return needs_info(info_)
        .and_then([&] { return runtime_.get_function_enter3_info(function_, info_); })
        .transform([](const EnterInfo& entered) { return entered.frame; });
}

Result<Blob> LeavingCall::result() const {
    return needs_info(info_)
        .and_then([&] { return runtime_.get_function_leave3_info(function_, info_); })
        .transform([](const LeaveInfo& left) { return bytes_of_range(left.result); });
}

Result<FrameInfo> LeavingCall::frame() const {
    return needs_info(info_)
        .and_then([&] { return runtime_.get_function_leave3_info(function_, info_); })
        .transform([](const LeaveInfo& left) { return left.frame; });
}

Result<FrameInfo> TailCall::frame() const {
    return needs_info(info_).and_then([&] { return runtime_.get_function_tailcall3_info(function_, info_); });
}

}  // namespace clrscope

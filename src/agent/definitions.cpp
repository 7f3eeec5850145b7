// Gives modules, methods, frames and stacks their numbers in a recording, and writes each once.
#include "agent/definitions.h"

#include <algorithm>

namespace clrscope::agent {
namespace {

bool serves_the_runtime(const metadata::MethodName& method) {
    if (method.types.empty()) return method.name.starts_with("IL_STUB_") || method.name.starts_with("(wrapper ");
    const std::string& type = method.types.front();
    return (method.name_space == "System.Runtime" && (type == "EH" || type == "StackFrameIterator")) ||
           (method.name_space == "System.Runtime.ExceptionServices" && type == "InternalCalls") ||
           (method.name_space == "System.Diagnostics.Tracing" && type == "NativeRuntimeEventSource");
}

}  // namespace

Id Definitions::define(const recording::MethodRecord& method) {
    programs_methods_.push_back(!serves_the_runtime(method.description.compiled));
    if (listener_) listener_->on_method(methods_ + 1, method);
    return numbered(method, methods_);
}

Id Definitions::define(const recording::FrameRecord& frame) {
    const bool is_of_its_kind_alone = frame.method == 0 && frame.module == 0 && frame.type.empty();
    Id& shared = frame_of_kind_.at(static_cast<size_t>(frame.what));
    if (is_of_its_kind_alone && shared != 0) return shared;
    programs_frames_.push_back(frame.method < programs_methods_.size() && programs_methods_[frame.method]);
    const Id defined = numbered(frame, frames_);
    if (listener_) listener_->on_frame(defined, frame);
    if (is_of_its_kind_alone) shared = defined;
    return defined;
}

Id Definitions::stack_of(std::span<const Id> frames, StackPath& path) {
    auto frame = std::mismatch(frames.rbegin(), frames.rend(), path.frames.begin(), path.frames.end()).first;
    path.frames.resize(frame - frames.rbegin());
    path.stacks.resize(path.frames.size());
    for (; frame != frames.rend(); ++frame) {
        path.stacks.push_back(extend(path.stacks.empty() ? 0 : path.stacks.back(), *frame));
        path.frames.push_back(*frame);
    }
    write_new_stacks();
    return path.stacks.back();
}

Id Definitions::stack_with_callee(Id stack, Id frame) {
    const Id extended = extend(stack, frame);
    write_new_stacks();
    return extended;
}

void Definitions::renew(const Renewal& renewal) {
    stacks_ = kept_stacks_ = renewal.message().stacks.size();
    callees_.clear();
    if (!renewal.forgets_code()) return;
    modules_ = methods_ = frames_ = 0;
    frame_of_kind_ = {};
    programs_methods_ = programs_frames_ = {false};
}

Id Definitions::extend(Id stack, Id frame) {
    const uint64_t key = uint64_t{stack} << 32 | frame;
    if (new_stacks_.frames.empty()) {
        if (const Id* known = callees_.find(key)) return *known;
        new_stacks_.parent = stack;
    }
    new_stacks_.frames.push_back(frame);
    callees_.insert(key, ++stacks_);
    return stacks_;
}

void Definitions::write_new_stacks() {
    if (new_stacks_.frames.empty()) return;
    encoder_.write(new_stacks_);
    new_stacks_.frames.clear();
}

}  // namespace clrscope::agent

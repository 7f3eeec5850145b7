// Gives modules, methods, frames and stacks their numbers in a recording, and writes each once.
#include "agent/definitions.h"

#include <algorithm>

namespace clrscope::agent {

Id Definitions::define(const recording::FrameRecord& frame) {
    if (frame.method != 0 || frame.module != 0) return numbered(frame, frames_);
    Id& shared = frame_of_kind_.at(static_cast<size_t>(frame.what));
    if (shared == 0) shared = numbered(frame, frames_);
    return shared;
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

// Gives modules, methods, frames and stacks their numbers in a recording, and writes each once.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "agent/flat_map.h"
#include "recording/encoder.h"

namespace clrscope::agent {

using recording::Id;

// A thread's last stack. Its next one mostly starts with the same frames, which then need no lookup.
struct StackPath {
    std::vector<Id> frames;  // root first
    std::vector<Id> stacks;  // stacks[i] ends in frames[i]
};

class Definitions {
public:
    explicit Definitions(recording::Encoder& encoder) : encoder_(encoder) {}

    Id define(const recording::ModuleRecord& module) { return numbered(module, modules_); }
    Id define(const recording::MethodRecord& method) { return numbered(method, methods_); }
    Id define(const recording::FrameRecord& frame);

    // `frames` are leaf first, and not empty. `path` becomes this stack.
    Id stack_of(std::span<const Id> frames, StackPath& path);
    Id stack_with_callee(Id stack, Id frame);

private:
    Id numbered(const auto& record, Id& last) {
        encoder_.write(record);
        return ++last;
    }
    Id extend(Id stack, Id frame);
    void write_new_stacks();

    recording::Encoder& encoder_;
    Id modules_ = 0;
    Id methods_ = 0;
    Id frames_ = 0;
    Id stacks_ = 0;
    std::array<Id, 8> frame_of_kind_{};
    FlatMap<Id> callees_{size_t{1} << 18};
    recording::StacksRecord new_stacks_;
};

}  // namespace clrscope::agent

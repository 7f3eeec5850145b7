// Gives modules, methods, frames and stacks their numbers in a recording, and writes each once.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "agent/flat_map.h"
#include "agent/renewal.h"
#include "recording/encoder.h"

namespace clrscope::agent {

using recording::Id;

// A thread's last stack. Its next one mostly starts with the same frames, which then need no lookup.
struct StackPath {
    std::vector<Id> frames;  // root first
    std::vector<Id> stacks;  // stacks[i] ends in frames[i]
};

// Hears of methods and frames as they get their numbers.
class DefinitionListener {
public:
    virtual ~DefinitionListener() = default;
    virtual void on_method(Id id, const recording::MethodRecord& method) = 0;
    virtual void on_frame(Id id, const recording::FrameRecord& frame) = 0;
};

class Definitions {
public:
    explicit Definitions(recording::Encoder& encoder) : encoder_(encoder) {}

    Id define(const recording::ModuleRecord& module) { return numbered(module, modules_); }
    Id define(const recording::MethodRecord& method);
    Id define(const recording::FrameRecord& frame);
    void set_listener(DefinitionListener* listener) { listener_ = listener; }
    // For what keeps frames from being all that they should be.
    void note(const recording::NoticeRecord& notice) { encoder_.write(notice); }

    // Whether it is managed code, and not that by which a runtime allocates, throws or tells of its events.
    bool is_the_programs(Id frame) const { return programs_frames_[frame]; }

    // `frames` are leaf first, and not empty. `path` becomes this stack.
    Id stack_of(std::span<const Id> frames, StackPath& path);
    Id stack_with_callee(Id stack, Id frame);
    Id unknown_stack() { return stack_with_callee(0, define(recording::FrameRecord{recording::FrameKind::unknown})); }

    // Since each was last renewed.
    size_t new_stacks() const { return stacks_ - kept_stacks_; }
    size_t new_code() const { return size_t{modules_} + methods_ + frames_; }
    // Comes after all others have told `renewal` what they keep.
    void renew(const Renewal& renewal);

private:
    Id numbered(const auto& record, Id& last) {
        encoder_.write(record);
        return ++last;
    }
    Id extend(Id stack, Id frame);
    void write_new_stacks();

    recording::Encoder& encoder_;
    DefinitionListener* listener_ = nullptr;
    Id modules_ = 0;
    Id methods_ = 0;
    Id frames_ = 0;
    Id stacks_ = 0;
    Id kept_stacks_ = 0;
    std::array<Id, 8> frame_of_kind_{};
    std::vector<bool> programs_methods_{false};
    std::vector<bool> programs_frames_{false};
    FlatMap<Id> callees_{size_t{1} << 18};
    recording::StacksRecord new_stacks_;
};

}  // namespace clrscope::agent

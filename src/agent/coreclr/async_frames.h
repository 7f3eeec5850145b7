// Knows the frames by which the compiler and the core library start and resume async methods.
#pragma once

#include <vector>

#include "agent/definitions.h"

namespace clrscope::agent {

class AsyncFrames final : public DefinitionListener {
public:
    enum class Role : uint8_t {
        plain,
        step,      // a state machine's MoveNext, which holds an async method's code
        starter,   // between a call of an async method and its first step
        runner,    // has the probe
        callback,  // between a runner and what it runs
    };

    void on_method(Id id, const recording::MethodRecord& method) override;
    void on_frame(Id id, const recording::FrameRecord& frame) override;

    Role role_of(Id frame) const { return of_frame(frame).role; }
    // Puts each async method that was just called directly under its caller, where it also is once it has resumed.
    void remove_starters(std::vector<Id>& frames) const;
    // Whether there were too many to remember.
    bool has_overflowed() const { return has_overflowed_; }

private:
    struct Traits {
        Role role = Role::plain;
        uint32_t name = 0;  // a hash, which a step shares with the method that starts it
    };

    Traits of_frame(Id frame) const { return frame < frames_.size() ? frames_[frame] : Traits{}; }
    void remember(std::vector<Traits>& all, Id id, Traits traits);

    std::vector<Traits> methods_;
    std::vector<Traits> frames_;
    bool has_overflowed_ = false;
};

}  // namespace clrscope::agent

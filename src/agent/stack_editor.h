// Turns the frames that a thread had into those that its programmer would expect.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "agent/definitions.h"
#include "agent/unwind/snapshot.h"

namespace clrscope::agent {

// It is used, and destroyed, by its run's own thread.
class StackEditor {
public:
    virtual ~StackEditor() = default;

    // `frames` are leaf first, and must not become empty. Each has its stack pointer in `stack_pointers`.
    virtual void edit(const Snapshot& snapshot, std::span<const Address> stack_pointers, std::vector<Id>& frames) = 0;
    // Modules, methods and frames are about to be numbered from 1 again.
    virtual void forget_definitions() = 0;
    // What has kept it from its work since the last call, in whole sentences.
    virtual std::optional<std::string> take_notice() { return std::nullopt; }
};

}  // namespace clrscope::agent

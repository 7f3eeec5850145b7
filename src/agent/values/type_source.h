// What reading values needs from a runtime.
#pragma once

#include <span>

#include "agent/values/value_type.h"

namespace clrscope::agent {

// Whether a word from where an object may or may not be is a type's handle. It runs in probes, and may change errno.
using HandleCheck = bool (*)(TypeHandle);

struct ObjectLayout {
    // Offsets from the start of an object.
    uint32_t boxed_value = 0;
    uint32_t array_length = 0;
    HandleCheck is_handle = nullptr;
};

// It lasts for good.
class TypeSource {
public:
    virtual ~TypeSource() = default;

    virtual ObjectLayout object_layout() const = 0;
    // Adds them to known_types(), if it can. It runs on the program's thread, where it may wait and objects may move.
    // The handles were read in that `epoch`, and may mean nothing in a later one.
    virtual void learn(std::span<const TypeHandle> handles, uint64_t epoch) = 0;
};

}  // namespace clrscope::agent

// What reading values needs from a runtime.
#pragma once

#include <span>

#include "agent/values/value_type.h"

namespace clrscope::agent {

// Offsets from the start of an object.
struct ObjectLayout {
    uint32_t boxed_value = 0;
    uint32_t array_length = 0;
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

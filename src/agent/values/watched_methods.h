// The methods that have been watched, and which of their variables are read when.
#pragma once

#include <optional>
#include <vector>

#include "agent/tracing/assembly_choice.h"
#include "agent/values/value_type.h"
#include "clrscope/signature.h"

namespace clrscope::agent {

using channel::Role;

struct Slot {
    enum class When : uint8_t { entry, on_return, on_throw, any_exit };

    Role role = Role::self;
    When when = When::entry;
    uint16_t number = 0;  // of an argument, where `this` is the first, or of a local
    std::string name;
    bool is_by_ref = false;
    TypeSignature signature;          // of what it refers to, if it is by reference
    const ValueType* type = nullptr;  // null if the runtime must say

    bool operator==(const Slot&) const = default;
    bool is_read(When now) const { return when == now || (when == When::any_exit && now != When::entry); }
};

// It lasts for good, as probes can outlive a watch.
struct WatchedMethod {
    channel::WatchedMethodRecord record;
    std::vector<Slot> slots;
};

// The same method gives the same object. Null if its metadata cannot be read.
const WatchedMethod* watched_method(const AssemblyImage& image, uint32_t token, bool with_locals);

}  // namespace clrscope::agent

// What a program's thread leaves of one event, for the thread that writes the recording.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "agent/events/event_source.h"
#include "agent/unwind/snapshot.h"

namespace clrscope::agent {

// The first three have stacks.
enum class EventKind : uint8_t { allocation, exception, wait_began, wait_ended, compilation, pause, collection };

struct Collection {
    uint32_t number = 0;
    uint8_t generation = 0;
    uint8_t reason = 0;  // the runtime's own code
    bool is_background = false;
    bool is_full = false;  // it looks at every object
};

// The type's name and the copy of the stack follow it in memory.
struct EventOrigin {
    Registers registers;
    std::array<char, 16> thread_name;
    uint32_t stack_size;
    uint16_t type_size;
    bool is_partial;

    std::string_view type() const { return {reinterpret_cast<const char*>(this + 1), type_size}; }
    Snapshot snapshot() const {
        return {registers, {reinterpret_cast<const uint8_t*>(this + 1) + type_size, stack_size}, is_partial};
    }
};

struct RawEvent {
    EventKind kind{};
    bool is_born_old = false;  // an object that only a full collection looks at
    int32_t os_thread = 0;
    uint32_t size = sizeof(RawEvent);  // with its origin, which follows it in memory if it has one
    uint64_t time_ns = 0;              // when it began
    uint64_t amount = 0;               // bytes, a count or nanoseconds
    uint64_t type_hash = 0;
    // Events with the same kind, type, rough size and depth of stack share it. One without an origin borrows theirs.
    uint64_t likeness = 0;
    uint64_t path = 0;  // the likeness, with the callers that frame pointers lead to
    WeakHandle object{};
    Collection collection;

    const EventOrigin* origin() const {
        return size == sizeof(RawEvent) ? nullptr : reinterpret_cast<const EventOrigin*>(this + 1);
    }
};

}  // namespace clrscope::agent

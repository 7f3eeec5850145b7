// Copies a variable, and what it refers to, out of the program's memory. No collection may run meanwhile.
//
// Runs in probes: it takes no lock, allocates nothing and calls nothing that might.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "agent/sampling/stack_bounds.h"
#include "agent/values/known_types.h"
#include "agent/values/type_source.h"

namespace clrscope::agent {

// Its children follow it. In their place, text has its characters, padded to whole nodes.
struct CapturedNode {
    enum class State : uint8_t { read, null, unread };

    const ValueType* type;
    std::array<uint64_t, 2> bits;
    uint32_t length;
    uint16_t children;
    bool is_text;
    State state;

    size_t nodes_of_text() const { return (children * sizeof(char16_t) + sizeof *this - 1) / sizeof *this; }
};

struct CaptureLimits {
    uint32_t depth = 0;
    uint32_t items = 0;
    uint32_t characters = 0;
};

struct MissingTypes {
    std::array<TypeHandle, 64> handles;
    size_t count;

    void add(TypeHandle handle);
};

// Bits of a Task's state, the same in every runtime.
namespace task_state {
constexpr uint32_t faulted = 0x200000, canceled = 0x400000, ran_to_completion = 0x1000000;
}

class Capture {
public:
    // `room` holds at least one node.
    Capture(std::span<CapturedNode> room, CaptureLimits limits, ObjectLayout layout, const KnownTypes& types,
            MissingTypes& missing, StackBounds& stack)
        : next_(room.data()),
          end_(room.data() + room.size()),
          limits_(limits),
          layout_(layout),
          types_(types),
          missing_(missing),
          stack_(stack) {}

    // `type` is null if it must be found by `handle`. `place` is null if the variable cannot be had.
    void variable(const ValueType* type, TypeHandle handle, bool is_by_ref, const void* place);
    CapturedNode* end() const { return next_; }

private:
    // What a `ref` or a span points at may be past an array's end, or freed.
    struct Place {
        Address address;
        bool is_sure;

        Place operator+(size_t offset) const { return {address + offset, is_sure}; }
    };

    // Each adds one node with its children, and needs room for that node.
    void read(const ValueType& type, Place place, uint32_t depth);
    void read_scalar(const ValueType& type, Address address);
    void read_through(const ValueType& target, Address pointer, uint32_t depth);
    void read_object(Place object, uint32_t depth);
    void read_content(const ValueType& type, Place place, uint32_t depth);
    void read_string(const ValueType& type, Address object);
    void read_text(const ValueType& type, Address first, uint32_t length);
    void read_items(const ValueType& type, const ValueType& item, Place first, uint32_t length, uint32_t depth);
    void read_list(const ValueType& type, Place place, uint32_t depth);
    void read_span(const ValueType& type, Place place, uint32_t depth);
    void read_task(const ValueType& type, Place place, uint32_t state, uint32_t depth);

    CapturedNode& add(const ValueType* type, CapturedNode::State state = CapturedNode::State::read);
    bool has_room() const { return next_ != end_; }
    const ValueType* type_of(Place object);
    const ValueType* find(TypeHandle handle);
    bool is_on_stack(Address address);
    static bool can_read_word(Address address);
    static bool can_read(Address address, size_t size);

    CapturedNode* next_;
    CapturedNode* const end_;
    const CaptureLimits limits_;
    const ObjectLayout layout_;
    const KnownTypes& types_;
    MissingTypes& missing_;
    StackBounds& stack_;
};

}  // namespace clrscope::agent

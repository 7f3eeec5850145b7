// A thread's registers and a copy of its stack, as they were at one instant.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>

#include "agent/unwind/rule.h"
#include "base/file.h"

namespace clrscope::agent {

using Address = uintptr_t;

// The smallest that any system has, and so a safe step for testing memory.
constexpr size_t page_size = 4096;

struct AddressRange {
    Address begin = 0;
    Address end = 0;

    bool contains(Address address) const { return address >= begin && address < end; }
};

using Registers = std::array<Address, register_count>;
// Of a blocked thread, Linux tells only the stack pointer and the instruction.
constexpr Address unknown_register = ~Address{0};

struct Snapshot {
    Registers registers{};
    Bytes stack;              // from the stack pointer upwards
    bool is_partial = false;  // the stack goes on beyond the copy

    std::optional<Address> word_at(Address address) const {
        const Address offset = address - registers[stack_register];
        if (offset >= stack.size() || stack.size() - offset < sizeof(Address)) return std::nullopt;
        Address word = 0;
        std::memcpy(&word, stack.data() + offset, sizeof word);
        return word;
    }
};

}  // namespace clrscope::agent

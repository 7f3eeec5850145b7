// A thread's registers and a copy of its stack, as they were at one instant.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>

#include "base/file.h"

namespace clrscope::agent {

using Address = uintptr_t;

constexpr size_t page_size = 4096;

struct AddressRange {
    Address begin = 0;
    Address end = 0;

    bool contains(Address address) const { return address >= begin && address < end; }
};

// DWARF's numbers for the x86-64 registers that unwinding names.
enum Register : uint8_t { rbx = 3, rbp = 6, rsp = 7, rip = 16, register_count = 17 };

using Registers = std::array<Address, register_count>;

struct Snapshot {
    Registers registers{};
    Bytes stack;              // from the stack pointer upwards
    bool is_partial = false;  // the stack goes on beyond the copy

    std::optional<Address> word_at(Address address) const {
        const Address offset = address - registers[rsp];
        if (offset >= stack.size() || stack.size() - offset < sizeof(Address)) return std::nullopt;
        Address word = 0;
        std::memcpy(&word, stack.data() + offset, sizeof word);
        return word;
    }
};

}  // namespace clrscope::agent

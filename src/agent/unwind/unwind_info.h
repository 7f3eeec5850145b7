// The Windows x64 unwind tables, which managed code has on every system.
#pragma once

#include <cstdint>
#include <span>

#include "agent/unwind/own_memory.h"
#include "agent/unwind/rule.h"

namespace clrscope::agent {

// RUNTIME_FUNCTION: a method's body or one of its exception handlers. All three are offsets from one base.
struct RuntimeFunction {
    uint32_t begin;
    uint32_t end;
    uint32_t unwind_info;
};

// `functions` are in order of address.
const RuntimeFunction* function_covering(std::span<const RuntimeFunction> functions, Address offset);

// The rule at `offset` bytes into a function, outside its epilogs. `info` is its UNWIND_INFO.
Rule unwind_info_rule(Bytes info, uint32_t offset);

// The rule at any instruction of `function`, a part of `method`, read from this process's memory.
Rule managed_rule_at(const OwnMemory& memory, Address base, const RuntimeFunction& function, AddressRange method,
                     Address instruction);

}  // namespace clrscope::agent

// What native code needs of the Windows x64 tables, beyond what managed code does.
#pragma once

#include "agent/unwind/unwind_info.h"

namespace clrscope::agent {

// The rule at an instruction of `function` that is in no epilog. It follows chained entries.
Rule table_rule_at(const OwnMemory& memory, Address base, const RuntimeFunction& function, Address instruction);

// Compilers split a function into parts, and chain each to the one that holds its start.
RuntimeFunction first_part_of(const OwnMemory& memory, Address base, RuntimeFunction part);

// Nothing unless `code`, which lies at `address`, begins with a direct jump.
std::optional<Address> jump_target(Bytes code, Address address);

}  // namespace clrscope::agent

// The native function around an address, and the unwind rule there. Each processor has its own.
#pragma once

#include "agent/unwind/code_source.h"
#include "agent/unwind/windows/native_module.h"

namespace clrscope::agent {

struct NativeFunction {
    Address start = 0;  // after the address, in a part that the compiler has moved out of line
    Rule rule;
};

// For a return address, `instruction` is inside the call.
NativeFunction native_function_at(const OwnMemory& memory, const NativeModule& module, Address instruction,
                                  Position position);

}  // namespace clrscope::agent

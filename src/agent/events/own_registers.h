// Lets a thread take a snapshot of itself.
#pragma once

#include "agent/unwind/snapshot.h"
#include "clrscope/function_ref.h"

namespace clrscope::agent {

// They are those of a frame that lasts while `use` runs. Only those that unwinding needs are set.
void with_own_registers(FunctionRef<void(const Registers&)> use);

}  // namespace clrscope::agent

// What hooks need of the processor and its calling convention.
#pragma once

#include "clrscope/com/info_types.h"

// The JIT calls hooks of the third kind with the program's values still in registers. Each stub keeps those, and calls
// the ordinary function of the same name below.
extern "C" {
clrscope::com::FunctionEnter3 clrscope_enter_stub;
clrscope::com::FunctionLeave3 clrscope_leave_stub;
clrscope::com::FunctionTailcall3 clrscope_tail_call_stub;

void clrscope_enter(clrscope::com::ClientId function, clrscope::Address stack_pointer) noexcept;
void clrscope_leave(clrscope::com::ClientId function) noexcept;
void clrscope_tail_call(clrscope::com::ClientId function) noexcept;
}

namespace clrscope::clr {

// The hooked function's stack pointer. Where the runtime's record is not as expected, the highest address.
Address stack_pointer_of(EltInfo call_info) noexcept;

}  // namespace clrscope::clr

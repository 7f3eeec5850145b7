// Copies the stack of another thread, which may wake or end meanwhile.
#pragma once

#include "agent/unwind/own_memory.h"
#include "agent/waiting/thread_probe.h"

namespace clrscope::agent {

class ForeignStack {
public:
    explicit ForeignStack(Pid thread);

    // Sets all of `copy` but its registers.
    void copy_from(Address stack_pointer, const OwnMemory& memory, StackCopy& copy);

private:
    Pid thread_;
    Address base_ = 0;  // none until it has been found
};

}  // namespace clrscope::agent

// Finds how much of the calling thread's stack can be copied.
//
// Runs in signal handlers: it takes no lock, allocates nothing and calls nothing that might.
#pragma once

#include "agent/unwind/snapshot.h"

namespace clrscope::agent {

class StackBounds {
public:
    // The readable bytes from `stack_pointer` to the stack's base. On a stack that the program made itself, such as a
    // coroutine's, nothing says where that is, and they end with the page.
    AddressRange above(Address stack_pointer);

private:
    AddressRange verified_;
};

}  // namespace clrscope::agent

// Copies the calling thread's own stack. Safe in a signal handler.
#pragma once

#include "agent/unwind/snapshot.h"

namespace clrscope::agent {

void copy_stack(uint8_t* to, Address from, size_t size);

}  // namespace clrscope::agent

// Tells from where a thread was stopped whether it was working.
#pragma once

#include <vector>

#include "agent/sampling/windows/system_thread.h"
#include "agent/unwind/own_memory.h"

namespace clrscope::agent {

class SystemCalls {
public:
    SystemCalls();

    // `state` is from just before the thread was suspended.
    Found classify(Address instruction, ThreadState state) const;

private:
    OwnMemory memory_;
    std::vector<AddressRange> waits_;
};

// The processor's own: whether a system call returns to `instruction`, and how long a function is that makes one.
bool follows_system_call(const OwnMemory& memory, Address instruction);
extern const size_t system_call_stub_size;

}  // namespace clrscope::agent

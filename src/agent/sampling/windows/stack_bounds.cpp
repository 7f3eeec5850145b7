// Finds how much of the calling thread's stack can be copied.
//
// Runs in probes: it takes no lock, allocates nothing and calls nothing that might.
#include "agent/sampling/stack_bounds.h"

#include <windows.h>

#include "agent/sampling/readable.h"

namespace clrscope::agent {

// Nothing is remembered, as a thread that switches fibers has another stack each time.
AddressRange StackBounds::above(Address stack_pointer) {
    ULONG_PTR low = 0;
    ULONG_PTR high = 0;
    GetCurrentThreadStackLimits(&low, &high);
    // Under this frame lie the guard page, and pages that the thread has never had.
    verified_ = {reinterpret_cast<Address>(&low), high};
    if (low <= verified_.begin && verified_.contains(stack_pointer)) return {stack_pointer, verified_.end};
    const Address page = stack_pointer / page_size * page_size;
    return {stack_pointer, is_readable(page) ? page + page_size : stack_pointer};
}

}  // namespace clrscope::agent

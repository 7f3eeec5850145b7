// A pointer for each thread, in a slot of its environment block.
#include "agent/windows/thread_slot.h"

#include <windows.h>

#include "base/last_error.h"

namespace clrscope::agent {

uint32_t take_thread_slot() { return TlsAlloc(); }

bool set_thread_slot(uint32_t index, void* value) {
    const LastErrorKept kept;
    return TlsSetValue(index, value) != 0;
}

}  // namespace clrscope::agent

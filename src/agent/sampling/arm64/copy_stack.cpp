// Copies the calling thread's own stack, on arm64. Safe in a signal handler.
#include "agent/sampling/copy_stack.h"

#include <cstring>

namespace clrscope::agent {

void copy_stack(uint8_t* to, Address from, size_t size) { std::memcpy(to, reinterpret_cast<const void*>(from), size); }

}  // namespace clrscope::agent

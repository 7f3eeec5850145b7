// Copies the calling thread's own stack, on x86-64. Safe in a signal handler.
#include "agent/sampling/copy_stack.h"

namespace clrscope::agent {

// Other functions' frames hold memory that AddressSanitizer has poisoned, and its memcpy would object.
void copy_stack(uint8_t* to, Address from, size_t size) {
    const void* source = reinterpret_cast<const void*>(from);
    asm volatile("rep movsb" : "+D"(to), "+S"(source), "+c"(size) : : "memory");
}

}  // namespace clrscope::agent

// arc4random of glibc 2.36, one of the sources of std::random_device.
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

namespace clrscope {

uint32_t random_word() __asm__("arc4random");

uint32_t random_word() {
    uint32_t word = 0;
    if (getentropy(&word, sizeof word) != 0) std::abort();  // as glibc's does: it has no way to fail
    return word;
}

}  // namespace clrscope

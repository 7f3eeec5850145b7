// What compilers spell differently.
#pragma once

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define CLRSCOPE_ALWAYS_INLINE __forceinline
#define CLRSCOPE_RARELY_CALLED __declspec(noinline)
#define CLRSCOPE_FRAME_ADDRESS() _AddressOfReturnAddress()
#else
#define CLRSCOPE_ALWAYS_INLINE [[gnu::always_inline]] inline
#define CLRSCOPE_RARELY_CALLED [[gnu::noinline, gnu::cold]]
#define CLRSCOPE_FRAME_ADDRESS() __builtin_frame_address(0)
#endif

namespace clrscope {

// Keeps the compiler from reading `value` again from where it was copied.
template <class Value>
void hold_in_register([[maybe_unused]] Value& value) {
#if defined(_MSC_VER) && !defined(__clang__)
    _ReadWriteBarrier();
#else
    __asm__("" : "+r"(value));
#endif
}

}  // namespace clrscope

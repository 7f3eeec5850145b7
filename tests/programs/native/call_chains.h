// The native call chains of the scenarios, which are the same on every system. One file of a library includes it.
#pragma once

#include <stdint.h>

// Keeps a function whole, and under its own name.
#if __has_attribute(noipa)
#define OWN_FRAME __attribute__((noipa))
#else
#define OWN_FRAME __attribute__((noinline))
#endif

OWN_FRAME static uint64_t spin_leaf(int steps) {
    uint64_t state = 1;
    for (int i = 0; i < steps; i++) state = (state * 6364136223846793005U + 1) ^ (state >> 29);
    return state;
}

OWN_FRAME uint64_t scenarios_spin_outer(int steps) { return spin_leaf(steps) + 1; }

OWN_FRAME static int64_t call_back_inner(int64_t (*callback)(void)) {
    // Leaves rubbish in the frame pointer's register, as optimised code may.
#ifdef __x86_64__
    __asm__ volatile("mov $1, %%rbp" ::: "rbp");
#endif
    return callback() ^ 1;
}

OWN_FRAME int64_t scenarios_call_back_outer(int64_t (*callback)(void)) { return call_back_inner(callback) ^ 1; }

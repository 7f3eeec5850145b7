// How to get from one instruction's frame to its caller's. Every kind of unwind table is reduced to this.
#pragma once

#include <cstdint>

#include "agent/unwind/snapshot.h"

namespace clrscope::agent {

// The frame address is the caller's stack pointer.
struct Rule {
    enum class Kind : uint8_t {
        absent,        // no table covers the instruction
        direct,        // frame address = base + offset
        indirect,      // frame address = the word at (base + offset), plus addend
        signal_frame,  // the kernel saved the interrupted registers here
        outermost,     // the thread's entry
    };

    Kind kind = Kind::absent;
    uint8_t base = rsp;
    uint8_t addend = 0;
    bool rbp_points_at_saved_rbp = false;  // as in a function that realigns its stack
    int32_t offset = 0;
    // From the frame address; 0 if the register is unchanged. No other register is the base of a caller's frame.
    int32_t saved_rbp = 0;
    int32_t saved_rbx = 0;
    // Elsewhere only in the frame that the runtime builds above a faulting instruction's red zone.
    int32_t saved_return_address = -8;

    bool operator==(const Rule&) const = default;
};

}  // namespace clrscope::agent

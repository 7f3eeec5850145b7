// The x86-64 registers, and how to get from one instruction's frame to its caller's.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace clrscope::agent {

// DWARF's numbers for those that unwinding names.
enum Register : uint8_t { rbx = 3, rbp = 6, rsp = 7, rip = 16, register_count = 17 };

constexpr Register stack_register = rsp;
constexpr Register instruction_register = rip;

constexpr size_t largest_page_size = 4096;
// Of an entry in a table of managed functions.
constexpr size_t function_entry_words = 3;

// What a signal handler returns to, with no call before it: mov rax, SYS_rt_sigreturn; syscall.
constexpr std::array<uint8_t, 8> signal_return_code{0x48, 0xc7, 0xc0, 0x0f, 0x00, 0x00, 0x00, 0x0f};

// The frame address is the caller's stack pointer.
struct Rule {
    enum class Kind : uint8_t {
        absent,        // no table covers the instruction
        direct,        // frame address = base + offset
        indirect,      // frame address = the word at (base + offset), plus addend
        signal_frame,  // the kernel saved the interrupted registers here
        outermost,     // the thread's entry
    };

    // For a register saved right at the frame address, where Windows leaves a callee room. Real slots are even.
    static constexpr int32_t at_frame_address = 1;
    static constexpr int32_t offset_of_slot(int32_t saved) { return saved & ~at_frame_address; }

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

// Hooks on arm64 Linux: the stubs that keep registers, and the stack pointer of a hooked function.
#include "clr/hook_stubs.h"

#include <array>
#include <cstddef>

#include "clr/stack_reading.h"

// The JIT passes the function's id in x10. It needs x0 to x8 and all of q0 to q7 after any hook, as those hold the
// arguments or the result.
asm(R"(
.macro clrscope_hook_stub name
    .pushsection .text.\name\()_stub, "ax", %progbits
    .balign 4
    .globl \name\()_stub
    .hidden \name\()_stub, \name
    .type \name\()_stub, %function
\name\()_stub:
    .cfi_startproc
    hint 34  // bti c
    stp x29, x30, [sp, -224]!
    .cfi_def_cfa_offset 224
    .cfi_offset x29, -224
    .cfi_offset x30, -216
    mov x29, sp
    stp x0, x1, [sp, 16]
    stp x2, x3, [sp, 32]
    stp x4, x5, [sp, 48]
    stp x6, x7, [sp, 64]
    str x8, [sp, 80]
    stp q0, q1, [sp, 96]
    stp q2, q3, [sp, 128]
    stp q4, q5, [sp, 160]
    stp q6, q7, [sp, 192]

    mov x0, x10
    add x1, sp, 224
    bl \name

    ldp q6, q7, [sp, 192]
    ldp q4, q5, [sp, 160]
    ldp q2, q3, [sp, 128]
    ldp q0, q1, [sp, 96]
    ldr x8, [sp, 80]
    ldp x6, x7, [sp, 64]
    ldp x4, x5, [sp, 48]
    ldp x2, x3, [sp, 32]
    ldp x0, x1, [sp, 16]
    ldp x29, x30, [sp], 224
    .cfi_def_cfa_offset 0
    .cfi_restore x29
    .cfi_restore x30
    ret
    .cfi_endproc
    .size \name\()_stub, . - \name\()_stub
    .popsection
.endm

clrscope_hook_stub clrscope_enter
clrscope_hook_stub clrscope_leave
clrscope_hook_stub clrscope_tail_call
.purgem clrscope_hook_stub
)");

namespace clrscope::clr {
namespace {

// How the record of the runtime's own stub begins. It is private, but no call tells where a hooked frame is.
struct SavedRegisters {
    Address frame_pointer;
    Address return_address;
    std::array<Address, 9> arguments;
    FunctionId function;
    std::array<Address, 16> vector_arguments;
    Address stack_pointer;
    Address callers_stack_pointer;
};

}  // namespace

Address stack_pointer_of(EltInfo call_info) noexcept {
    const auto record = read_stack<Address>(static_cast<Address>(call_info));
    if (!is_a_little_above(record, static_cast<Address>(call_info))) return unknown_stack_pointer;
    const auto saved = read_stack<SavedRegisters>(record);
    const bool is_as_expected =
        is_a_little_above(saved.stack_pointer, record) && saved.callers_stack_pointer > saved.stack_pointer;
    return is_as_expected ? saved.stack_pointer : unknown_stack_pointer;
}

}  // namespace clrscope::clr

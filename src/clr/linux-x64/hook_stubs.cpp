// Hooks on x64 Linux: the stubs that keep registers.
#include "clr/hook_stubs.h"

// The JIT passes the function's id in r14 on entry, when rdi holds an argument, and in rdi otherwise. It needs the
// argument registers after an enter hook and the result registers after the others, but never more than 64 bits of one:
// wider vectors travel in memory. One stub keeps both sets.
asm(R"(
.macro clrscope_hook_stub name, id
    .pushsection .text.\name\()_stub, "ax", @progbits
    .globl \name\()_stub
    .hidden \name\()_stub, \name
    .type \name\()_stub, @function
\name\()_stub:
    .cfi_startproc
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    and $-16, %rsp
    .irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10
    push %\register
    .endr
    sub $64, %rsp
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movq %xmm\n, 8 * \n(%rsp)
    .endr

    mov %\id, %rdi
    lea 16(%rbp), %rsi
    call \name

    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movq 8 * \n(%rsp), %xmm\n
    .endr
    add $64, %rsp
    .irp register, r10, r9, r8, rdi, rsi, rdx, rcx, rax
    pop %\register
    .endr
    leave
    .cfi_def_cfa %rsp, 8
    ret
    .cfi_endproc
    .size \name\()_stub, . - \name\()_stub
    .popsection
.endm

clrscope_hook_stub clrscope_enter, r14
clrscope_hook_stub clrscope_leave, rdi
clrscope_hook_stub clrscope_tail_call, rdi
.purgem clrscope_hook_stub
)");

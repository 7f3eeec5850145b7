// Hooks on x64 Windows: the stubs that keep registers. MSVC would need them in a file for MASM.
#include "clr/hook_stubs.h"

// The JIT passes the function's id in rcx. It saves the arguments itself around an enter hook, and needs rax and xmm0,
// the result, after the others. One stub serves all three.
asm(R"(
.macro clrscope_hook_stub name
    .text
    .balign 16
    .globl \name\()_stub
    .def \name\()_stub; .scl 2; .type 32; .endef
    .seh_proc \name\()_stub
\name\()_stub:
    sub $72, %rsp
    .seh_stackalloc 72
    .seh_endprologue
    movups %xmm0, 32(%rsp)
    mov %rax, 48(%rsp)

    lea 80(%rsp), %rdx
    call \name

    mov 48(%rsp), %rax
    movups 32(%rsp), %xmm0
    add $72, %rsp
    ret
    .seh_endproc
.endm

clrscope_hook_stub clrscope_enter
clrscope_hook_stub clrscope_leave
clrscope_hook_stub clrscope_tail_call
.purgem clrscope_hook_stub
)");

// What the signal handlers need of arm64. It takes no lock, allocates nothing and calls nothing that might.
#include "agent/sampling/linux/signal_entry.h"

asm(R"(
    .pushsection .text.clrscope_enter_sampling_signal, "ax", %progbits
    .balign 4
    .globl clrscope_enter_sampling_signal
    .hidden clrscope_enter_sampling_signal
    .type clrscope_enter_sampling_signal, %function
clrscope_enter_sampling_signal:
    hint 34  // bti c
    mov x9, x1
    mov x10, x2
    mov x8, 135
    mov x0, -1
    sub x1, sp, 2048
    mov x2, 0
    mov x3, 8
    svc 0
    mov x1, x9
    mov x2, x10
    cmn x0, 22
    b.ne 1f
    b clrscope_on_sampling_signal
1:  ret
    .size clrscope_enter_sampling_signal, . - clrscope_enter_sampling_signal
    .popsection
)");

namespace clrscope::agent {

// Every fault of an instruction has a code of its own.
bool is_for_undelivered_signal(const siginfo_t& info, const ucontext_t& /*context*/) {
    return info.si_code == SI_KERNEL;
}

}  // namespace clrscope::agent

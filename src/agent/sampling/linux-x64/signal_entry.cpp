// What the signal handlers need of x86-64. It takes no lock, allocates nothing and calls nothing that might.
#include "agent/sampling/linux/signal_entry.h"

namespace clrscope::agent {

extern "C" [[gnu::naked]] void clrscope_enter_sampling_signal(int /*signal*/, siginfo_t* /*info*/, void* /*context*/) {
    asm(R"(
        mov %rsi, %r8
        mov %rdx, %r9
        mov $14, %eax
        mov $-1, %edi
        lea -2048(%rsp), %rsi
        xor %edx, %edx
        mov $8, %r10d
        syscall
        mov %r8, %rsi
        mov %r9, %rdx
        cmp $-22, %rax
        je clrscope_on_sampling_signal
        ret
    )");
}

bool is_for_undelivered_signal(const siginfo_t& info, const ucontext_t& context) {
    constexpr greg_t general_protection_trap = 13;
    return info.si_code == SI_KERNEL && context.uc_mcontext.gregs[REG_TRAPNO] != general_protection_trap;
}

}  // namespace clrscope::agent

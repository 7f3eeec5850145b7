// Lets a thread take a snapshot of itself, on x86-64.
#include "agent/events/own_registers.h"

namespace clrscope::agent {

[[gnu::noinline]] void with_own_registers(FunctionRef<void(const Registers&)> use) {
    Registers own{};
    asm volatile("lea 0(%%rip), %%rax; mov %%rax, %0; mov %%rsp, %1; mov %%rbp, %2; mov %%rbx, %3"
                 : "=m"(own[rip]), "=m"(own[rsp]), "=m"(own[rbp]), "=m"(own[rbx])
                 :
                 : "rax");
    use(own);
}

}  // namespace clrscope::agent

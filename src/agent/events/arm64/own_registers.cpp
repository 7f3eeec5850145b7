// Lets a thread take a snapshot of itself, on arm64.
#include "agent/events/own_registers.h"

namespace clrscope::agent {

[[gnu::noinline]] void with_own_registers(FunctionRef<void(const Registers&)> use) {
    Registers own{};
    asm volatile("adr x9, .; str x9, %0; mov x9, sp; str x9, %1; str x29, %2; str x30, %3"
                 : "=m"(own[pc]), "=m"(own[sp]), "=m"(own[fp]), "=m"(own[lr])
                 :
                 : "x9");
    use(own);
}

}  // namespace clrscope::agent

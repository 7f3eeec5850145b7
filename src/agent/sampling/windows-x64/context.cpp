// What the sampler has to know of x64: its registers, and how it calls the system.
#include "agent/sampling/windows/suspension.h"
#include "agent/sampling/windows/system_calls.h"

namespace clrscope::agent {

Registers registers_in(const CONTEXT& context) {
    return {context.Rax, context.Rdx, context.Rcx, context.Rbx, context.Rsi, context.Rdi,
            context.Rbp, context.Rsp, context.R8,  context.R9,  context.R10, context.R11,
            context.R12, context.R13, context.R14, context.R15, context.Rip};
}

const size_t system_call_stub_size = 32;

// CONTEXT_SERVICE_ACTIVE would say it too, but Wine never sets that.
bool follows_system_call(const OwnMemory& memory, Address instruction) {
    using namespace std::string_view_literals;
    const auto bytes = memory.read<std::array<uint8_t, 8>>(instruction - 7);
    const std::string_view code = bytes ? text_of(*bytes) : "";
    return code.ends_with("\x0f\x05\xc3") ||              // syscall; ret
           code.ends_with("\xcd\x2e\xc3") ||              // int 0x2e; ret, under some hypervisors
           code == "\xff\x14\x25\x00\x10\xfe\x7f\xc3"sv;  // Wine's call of its dispatcher; ret
}

}  // namespace clrscope::agent

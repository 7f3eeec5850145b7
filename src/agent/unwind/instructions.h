// What unwinding has to read from x86-64 machine code itself.
#pragma once

#include <array>
#include <optional>

#include "agent/unwind/rule.h"

namespace clrscope::agent {

// Enough for the longest epilog: two stack adjustments, six pops and a jump.
constexpr size_t longest_epilog = 48;

// Windows-format tables do not describe epilogs. If `code`, which lies at `address`, is the rest of one, this is its
// rule. A jump ends an epilog only if it leaves `method`.
std::optional<Rule> epilog_rule(Bytes code, Address address, AddressRange method);

// Whether the bytes just before an address end in a call, as they do before every return address.
bool ends_in_call(const std::array<uint8_t, 8>& code);

// What a signal handler returns to, with no call before it: mov rax, SYS_rt_sigreturn; syscall.
constexpr std::array<uint8_t, 8> signal_return_code{0x48, 0xc7, 0xc0, 0x0f, 0x00, 0x00, 0x00, 0x0f};

}  // namespace clrscope::agent

// What unwinding has to read from x86-64 machine code itself.
#include "agent/unwind/instructions.h"

#include "agent/unwind/byte_cursor.h"
#include "agent/unwind/x64/function_table.h"

namespace clrscope::agent {
namespace {

constexpr uint8_t rex_w = 0x48;
constexpr uint8_t indirect_branch = 0xff;

constexpr uint8_t extension_of(uint8_t modrm) { return modrm >> 3 & 7; }

// The JIT marks the indirect jump of a tail call with REX.W, which tells it from a switch's.
bool leaves_method(ByteCursor in, Address address, AddressRange method) {
    if (in.skip({0xc3}) || in.skip({0xf3, 0xc3}) || in.skip({indirect_branch, 0x25})) return true;
    if (const auto target = jump_target(in.rest(), address)) return !method.contains(*target);
    const bool has_rex_w = (in.take<uint8_t>() & 0xf8) == rex_w;
    return has_rex_w && in.skip({indirect_branch}) && extension_of(in.take<uint8_t>()) == 4;
}

bool skip_other_pop(ByteCursor& in) {
    const Bytes rest = in.rest();
    const size_t prefix = !rest.empty() && rest[0] == 0x41 ? 1 : 0;
    if (rest.size() <= prefix || (rest[prefix] & 0xf8) != 0x58) return false;
    in.take_bytes(prefix + 1);
    return true;
}

size_t indirect_call_length(uint8_t modrm, uint8_t sib) {
    const uint8_t mod = modrm >> 6;
    const bool has_sib = mod != 3 && (modrm & 7) == 4;
    const uint8_t base = (has_sib ? sib : modrm) & 7;
    const size_t displacement = mod == 1 ? 1 : mod == 2 || (mod == 0 && base == 5) ? 4 : 0;
    return 2 + (has_sib ? 1 : 0) + displacement;
}

}  // namespace

std::optional<Address> jump_target(Bytes code, Address address) {
    ByteCursor in(code);
    const bool is_short = in.skip({0xeb});
    if (!is_short && !in.skip({0xe9})) return std::nullopt;
    const Address target = is_short ? address + 2 + in.take<int8_t>() : address + 5 + in.take<int32_t>();
    return in.failed() ? std::nullopt : std::optional(target);
}

std::optional<Rule> epilog_rule(Bytes code, Address address, AddressRange method) {
    ByteCursor in(code);
    const Address start = in.address();
    Rule rule{Rule::Kind::direct};
    std::optional<int64_t> rbp_at;
    std::optional<int64_t> rbx_at;
    int64_t offset = 0;
    // Up to its first change of the stack pointer, the tables still describe a method's frame.
    for (;;) {
        if (in.skip({rex_w, 0x83, 0xc4})) {
            offset += in.take<int8_t>();  // add rsp, imm8
        } else if (in.skip({rex_w, 0x81, 0xc4})) {
            offset += in.take<int32_t>();  // add rsp, imm32
        } else if (in.skip({0x5d})) {
            rbp_at = std::exchange(offset, offset + 8);
        } else if (in.skip({0x5b})) {
            rbx_at = std::exchange(offset, offset + 8);
        } else if (skip_other_pop(in)) {
            offset += 8;
        } else if (!in.skip({0xc5, 0xf8, 0x77})) {  // vzeroupper
            break;
        }
    }
    if (in.failed() || !leaves_method(in, address + (in.address() - start), method)) return std::nullopt;
    offset += 8;
    rule.offset = static_cast<int32_t>(offset);
    rule.saved_rbp = static_cast<int32_t>(rbp_at.value_or(offset) - offset);
    rule.saved_rbx = static_cast<int32_t>(rbx_at.value_or(offset) - offset);
    return rule;
}

bool ends_in_call(const std::array<uint8_t, 8>& code) {
    if (code[code.size() - 5] == 0xe8) return true;
    for (size_t length = 2; length < code.size(); ++length) {
        const size_t at = code.size() - length;
        if (code[at] != indirect_branch || extension_of(code[at + 1]) != 2) continue;
        if (indirect_call_length(code[at + 1], length > 2 ? code[at + 2] : 0) == length) return true;
    }
    return false;
}

}  // namespace clrscope::agent

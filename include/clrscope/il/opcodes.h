// The opcodes, and what each takes and does.
#pragma once

#include <cstdint>
#include <string_view>

#include "clrscope/il/opcode_table.h"
#include "clrscope/tokens.h"

namespace clrscope::il {

// The values are the encodings: one byte, or 0xFE and a second.
enum class Op : std::uint16_t {
#define CLRSCOPE_ENUMERATOR(name, text, code, operand, flow, pops, pushes) name = (code),
    CLRSCOPE_IL_OPCODES(CLRSCOPE_ENUMERATOR)
#undef CLRSCOPE_ENUMERATOR
};

enum class OperandKind : std::uint8_t {
    none,
    int8,
    uint8,
    uint16,
    int32,
    int64,
    float32,
    float64,
    short_target,
    target,
    targets,
    method,
    field,
    type,
    member,  // a method, a field or a type
    signature,
    string,
};

// Where control goes after an instruction.
enum class Flow : std::uint8_t {
    next,
    prefix,
    branch,
    conditional,
    leave,
    exit,       // ret and jmp
    raise,      // throw and rethrow
    end_block,  // endfinally and endfilter
};

// In place of a count of stack slots.
inline constexpr std::int8_t by_signature = -1;

struct OpInfo {
    std::string_view name;  // as ILAsm spells it: "ldc.i4.s"
    OperandKind operand = OperandKind::none;
    Flow flow = Flow::next;
    std::int8_t pops = 0;
    std::int8_t pushes = 0;

    constexpr bool falls_through() const { return flow == Flow::next || flow == Flow::conditional; }
};

// The name is empty for a value that is no opcode.
const OpInfo& info_of(Op op);

// Whether an operand of that kind may be a token of that table.
constexpr bool accepts(OperandKind operand, TokenKind token) {
    const bool is_method = token == TokenKind::method_def || token == TokenKind::method_spec;
    const bool is_type = token == TokenKind::type_def || token == TokenKind::type_ref || token == TokenKind::type_spec;
    const bool is_field = token == TokenKind::field_def;
    const bool is_reference = token == TokenKind::member_ref;
    switch (operand) {
        case OperandKind::method: return is_method || is_reference;
        case OperandKind::field: return is_field || is_reference;
        case OperandKind::type: return is_type;
        case OperandKind::member: return is_method || is_field || is_type || is_reference;
        case OperandKind::signature: return token == TokenKind::signature;
        case OperandKind::string: return token == TokenKind::string;
        default: return false;
    }
}

}  // namespace clrscope::il

// Looks an opcode up in the table.
#include "clrscope/il/opcodes.h"

#include <array>

#include "il/format.h"

namespace clrscope::il {
namespace {

constexpr size_t no_opcode = 0x120;

constexpr size_t table_slot(unsigned code) {
    if (code <= 0xff) return code;
    return code >> 8 == format::two_byte_lead && (code & 0xff) < 0x20 ? 0x100 + (code & 0xff) : no_opcode;
}

constexpr auto opcode_infos = [] {
    std::array<OpInfo, no_opcode + 1> all{};
#define CLRSCOPE_ROW(name, text, code, operand, flow, pops, pushes) \
    all[table_slot(code)] = {text, OperandKind::operand, Flow::flow, pops, pushes};
    CLRSCOPE_IL_OPCODES(CLRSCOPE_ROW)
#undef CLRSCOPE_ROW
    return all;
}();

}  // namespace

const OpInfo& info_of(Op op) { return opcode_infos[table_slot(static_cast<unsigned>(op))]; }

}  // namespace clrscope::il

// Reads, spells and makes single instructions.
#include <algorithm>
#include <array>
#include <charconv>

#include "clrscope/il/op.h"
#include "metadata/cursor.h"

namespace clrscope::il {
namespace {

struct OperandSpeller {
    std::string operator()(std::monostate) const { return {}; }
    std::string operator()(Token token) const { return " 0x" + metadata::hex_word(token.value()); }
    std::string operator()(Label label) const { return " L" + std::to_string(static_cast<uint32_t>(label)); }
    std::string operator()(const std::vector<Label>& labels) const {
        std::string text;
        for (const Label label : labels) text += (*this)(label);
        return text;
    }
    template <class Number>
    std::string operator()(Number number) const {
        std::array<char, 32> text{};
        return ' ' + std::string(text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr);
    }
};

std::string name_of_op(Op op) {
    const std::string_view name = info_of(op).name;
    return name.empty() ? "0x" + metadata::hex_word(static_cast<uint32_t>(op)).substr(4) : std::string(name);
}

Op nth_after(Op first, int count) { return static_cast<Op>(static_cast<int>(first) + count); }

Instruction with_number(uint16_t number, Op short_form, Op long_form) {
    return {number <= UINT8_MAX ? short_form : long_form, int64_t{number}};
}

Instruction with_number(uint16_t number, Op form_for_0, Op short_form, Op long_form) {
    return number < 4 ? Instruction{nth_after(form_for_0, number)} : with_number(number, short_form, long_form);
}

bool is_between(Op op, Op first, Op last) { return op >= first && op <= last; }

std::optional<uint16_t> number_in(const Operand& operand) {
    const auto* const number = std::get_if<int64_t>(&operand);
    return number ? std::optional(static_cast<uint16_t>(*number)) : std::nullopt;
}

// Of a form that has 0, 1, 2 or 3 in its name.
uint16_t number_in(Op op) { return (static_cast<unsigned>(op) - static_cast<unsigned>(Op::ldarg_0)) % 4; }

}  // namespace

Token Instruction::token() const {
    const Token* const token = std::get_if<Token>(&operand);
    return token ? *token : Token();
}

std::span<const Label> Instruction::targets() const {
    if (const auto* const one = std::get_if<Label>(&operand)) return {one, 1};
    if (const auto* const many = std::get_if<std::vector<Label>>(&operand)) return *many;
    return {};
}

std::optional<uint16_t> Instruction::argument() const {
    if (is_between(op, Op::ldarg_0, Op::ldarg_3)) return number_in(op);
    if (is_between(op, Op::ldarg_s, Op::starg_s) || is_between(op, Op::ldarg, Op::starg)) return number_in(operand);
    return std::nullopt;
}

std::optional<Local> Instruction::local() const {
    if (is_between(op, Op::ldloc_0, Op::stloc_3)) return Local{number_in(op)};
    if (!is_between(op, Op::ldloc_s, Op::stloc_s) && !is_between(op, Op::ldloc, Op::stloc)) return std::nullopt;
    const std::optional<uint16_t> number = number_in(operand);
    return number ? std::optional(Local{*number}) : std::nullopt;
}

bool Instruction::has_prefix(Op prefix) const {
    return std::ranges::find(prefixes, prefix, &Prefix::op) != prefixes.end();
}

std::string to_string(const Instruction& instruction) {
    std::string text;
    for (const Prefix& prefix : instruction.prefixes) {
        text += name_of_op(prefix.op);
        if (info_of(prefix.op).operand == OperandKind::type) text += OperandSpeller()(Token(prefix.operand));
        if (info_of(prefix.op).operand == OperandKind::uint8) text += OperandSpeller()(prefix.operand);
        text += ' ';
    }
    return text + name_of_op(instruction.op) + std::visit(OperandSpeller(), instruction.operand);
}

Code operator+(Code first, const Code& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Instruction detail::prefixed(Prefix prefix, Instruction instruction) {
    instruction.prefixes.insert(instruction.prefixes.begin(), prefix);
    return instruction;
}

namespace op {

Instruction load_argument(uint16_t number) { return with_number(number, Op::ldarg_0, Op::ldarg_s, Op::ldarg); }
Instruction load_argument_address(uint16_t number) { return with_number(number, Op::ldarga_s, Op::ldarga); }
Instruction store_argument(uint16_t number) { return with_number(number, Op::starg_s, Op::starg); }

Instruction load(Local local) { return with_number(static_cast<uint16_t>(local), Op::ldloc_0, Op::ldloc_s, Op::ldloc); }
Instruction load_address(Local local) { return with_number(static_cast<uint16_t>(local), Op::ldloca_s, Op::ldloca); }
Instruction store(Local local) {
    return with_number(static_cast<uint16_t>(local), Op::stloc_0, Op::stloc_s, Op::stloc);
}

Instruction load_int32(int32_t value) {
    if (value >= -1 && value <= 8) return {nth_after(Op::ldc_i4_0, value)};
    return {value >= INT8_MIN && value <= INT8_MAX ? Op::ldc_i4_s : Op::ldc_i4, int64_t{value}};
}

}  // namespace op
}  // namespace clrscope::il

// One instruction with its prefixes, and runs of them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "clrscope/il/opcodes.h"

namespace clrscope::il {

// A place in the Body that made it. `Label{}` is none.
enum class Label : std::uint32_t {};

// A local variable's number.
enum class Local : std::uint16_t {};

// Every width of integer is an int64_t, and so is the number of an argument or a local.
using Operand = std::variant<std::monostate, std::int64_t, float, double, Token, Label, std::vector<Label>>;

struct Prefix {
    Op op{};
    std::uint32_t operand = 0;

    bool operator==(const Prefix&) const = default;
};

// The functions of <clrscope/il/op.h> make these with operands that the compiler checks. encode() checks any other.
struct Instruction {
    Op op = Op::nop;
    Operand operand{};
    // They are part of the instruction, so no edit can come between them and it.
    std::vector<Prefix> prefixes{};

    // Nil if the operand is something else.
    Token token() const;
    // One for a branch, any number for a switch, and otherwise none.
    std::span<const Label> targets() const;
    // The one that it loads, stores or takes the address of, in any of the forms.
    std::optional<std::uint16_t> argument() const;
    std::optional<Local> local() const;
    bool has_prefix(Op prefix) const;

    bool operator==(const Instruction&) const = default;
};

// "constrained. 0x1b000002 callvirt 0x0a000011", "br.s L3"
std::string to_string(const Instruction& instruction);

// What an edit inserts. A label among the instructions marks the place of the one after it.
using Code = std::vector<std::variant<Instruction, Label>>;

// One after the other: `Code{op::ldarg_0()} + call`.
Code operator+(Code first, const Code& second);

}  // namespace clrscope::il

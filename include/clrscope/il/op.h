// A function for each opcode, which takes only the right type of operand: `op::call(method)`, `op::ret()`.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "clrscope/il/instruction.h"

namespace clrscope::il {
namespace detail {

template <OperandKind Kind>
struct TokenFor {
    template <TypedToken T>
        requires(accepts(Kind, clrscope::detail::kind_of(T{})))
    TokenFor(T typed) : token(typed) {}
    // Its kind is checked by encode().
    TokenFor(Token untyped) : token(untyped) {}

    Token token;
};

template <OperandKind Kind>
auto parameter_for() {
    using enum OperandKind;
    // clang-format off
    if constexpr (Kind == none) return std::monostate{};
    else if constexpr (Kind == int8) return std::int8_t{};
    else if constexpr (Kind == uint8) return std::uint8_t{};
    else if constexpr (Kind == uint16) return std::uint16_t{};
    else if constexpr (Kind == int32) return std::int32_t{};
    else if constexpr (Kind == int64) return std::int64_t{};
    else if constexpr (Kind == float32) return float{};
    else if constexpr (Kind == float64) return double{};
    else if constexpr (Kind == short_target || Kind == target) return Label{};
    else if constexpr (Kind == targets) return std::vector<Label>{};
    else return TokenFor<Kind>(Token());
    // clang-format on
}

Instruction prefixed(Prefix prefix, Instruction instruction);

template <OperandKind Kind, bool IsPrefix>
struct InstructionMaker {
    using Parameter = decltype(parameter_for<Kind>());

    Instruction operator()() const
        requires(!IsPrefix && Kind == OperandKind::none)
    {
        return {op};
    }

    Instruction operator()(Parameter operand) const
        requires(!IsPrefix && Kind != OperandKind::none)
    {
        if constexpr (std::is_integral_v<Parameter>) {
            return {op, std::int64_t{operand}};
        } else if constexpr (Kind >= OperandKind::method) {
            return {op, operand.token};
        } else {
            return {op, std::move(operand)};
        }
    }

    // A prefix takes its instruction last: `op::constrained(type, op::callvirt(method))`.
    Instruction operator()(Instruction instruction) const
        requires(IsPrefix && Kind == OperandKind::none)
    {
        return prefixed({op}, std::move(instruction));
    }

    Instruction operator()(Parameter operand, Instruction instruction) const
        requires(IsPrefix && Kind != OperandKind::none)
    {
        if constexpr (std::is_integral_v<Parameter>) {
            return prefixed({op, operand}, std::move(instruction));
        } else {
            return prefixed({op, operand.token.value()}, std::move(instruction));
        }
    }

    Op op;
};

}  // namespace detail

namespace op {

#define CLRSCOPE_MAKER(name, text, code, operand, flow, pops, pushes) \
    inline constexpr detail::InstructionMaker<OperandKind::operand, Flow::flow == Flow::prefix> name{Op::name};
CLRSCOPE_IL_OPCODES(CLRSCOPE_MAKER)  // NOLINT(readability-identifier-naming): keywords end in an underscore
#undef CLRSCOPE_MAKER

// These choose the shortest form. Argument 0 of an instance method is `this`.
Instruction load_argument(std::uint16_t number);
Instruction load_argument_address(std::uint16_t number);
Instruction store_argument(std::uint16_t number);
Instruction load(Local local);
Instruction load_address(Local local);
Instruction store(Local local);
Instruction load_int32(std::int32_t value);

}  // namespace op
}  // namespace clrscope::il

// A body's lines by number, with their operands and labels checked.
#include "il/listing.h"

#include <utility>

#include "clrscope/il/codec.h"
#include "il/problem.h"

namespace clrscope::il {
namespace {

constexpr uint32_t unmarked = UINT32_MAX;

template <class Integer>
bool holds_integer(const Operand& operand) {
    const auto* const value = std::get_if<int64_t>(&operand);
    return value && std::in_range<Integer>(*value);
}

bool operand_fits(OperandKind kind, const Operand& operand) {
    switch (kind) {
        case OperandKind::none: return std::holds_alternative<std::monostate>(operand);
        case OperandKind::int8: return holds_integer<int8_t>(operand);
        case OperandKind::uint8: return holds_integer<uint8_t>(operand);
        case OperandKind::uint16: return holds_integer<uint16_t>(operand);
        case OperandKind::int32: return holds_integer<int32_t>(operand);
        case OperandKind::int64: return holds_integer<int64_t>(operand);
        case OperandKind::float32: return std::holds_alternative<float>(operand);
        case OperandKind::float64: return std::holds_alternative<double>(operand);
        case OperandKind::short_target:
        case OperandKind::target: return std::holds_alternative<Label>(operand);
        case OperandKind::targets: return std::holds_alternative<std::vector<Label>>(operand);
        default: {
            const Token* const token = std::get_if<Token>(&operand);
            return token && !token->is_nil() && accepts(kind, token->kind());
        }
    }
}

bool is_whole_prefix(const Prefix& prefix) {
    const OpInfo& info = info_of(prefix.op);
    if (info.flow != Flow::prefix) return false;
    if (info.operand == OperandKind::type) return operand_fits(info.operand, Token(prefix.operand));
    return prefix.operand <= (info.operand == OperandKind::none ? 0U : UINT8_MAX);
}

}  // namespace

Listing::Listing(const Body& body) : numbers_(body.label_count() + 1, unmarked) {
    if (body.size() == 0) throw Problem{HResult::invalid_argument, "there is no code"};
    if (body.size() > largest_code) throw too_much_code();
    lines_.reserve(body.size() + 1);
    for (const Line& line : body) mark(line);
    mark(*body.end());
    for (const Line& line : body) check(line);
}

bool Listing::is_marked(Label label) const {
    return static_cast<size_t>(label) < numbers_.size() && number_of(label) != unmarked;
}

void Listing::mark(const Line& line) {
    for (const Label label : line.labels) {
        const auto index = static_cast<size_t>(label);
        if (index == 0 || index >= numbers_.size()) throw problem_at(line, "has a label that this body did not make");
        if (is_marked(label)) throw problem_at(line, "has a label that is marked twice");
        numbers_[index] = static_cast<uint32_t>(lines_.size());
    }
    lines_.push_back(&line);
}

void Listing::check(const Line& line) const {
    const OpInfo& info = info_of(line.op);
    if (info.name.empty()) throw problem_at(line, "is no opcode");
    if (info.flow == Flow::prefix) throw problem_at(line, "is a prefix without its instruction");
    if (!operand_fits(info.operand, line.operand)) throw problem_at(line, "cannot take that operand");
    for (const Prefix& prefix : line.prefixes) {
        if (!is_whole_prefix(prefix)) throw problem_at(line, "has a malformed prefix");
    }
    for (const Label target : line.targets()) {
        if (!is_marked(target)) throw problem_at(line, "aims at a label that no code marks");
        if (number_of(target) == size()) throw problem_at(line, "aims past the last instruction");
    }
}

}  // namespace clrscope::il

// Constants in the runtime's form.
#include "clr/metadata_constant.h"

#include <array>
#include <cstring>

#include "clrscope/text.h"

namespace clrscope::clr {
namespace {

// In the order of Constant's alternatives. A null reference is a class_type.
constexpr std::array<ElementType, std::variant_size_v<Constant>> constant_types{
    ElementType::class_type, ElementType::boolean, ElementType::char_type, ElementType::i1,    ElementType::u1,
    ElementType::i2,         ElementType::u2,      ElementType::i4,        ElementType::u4,    ElementType::i8,
    ElementType::u8,         ElementType::r4,      ElementType::r8,        ElementType::string};

// Nothing in the blob heap is aligned.
template <class Number>
Number read_unaligned(const void* bytes) {
    Number number{};
    std::memcpy(&number, bytes, sizeof number);
    return number;
}

}  // namespace

RawConstant::RawConstant(const std::optional<Constant>& constant) {
    if (!constant) return;
    type = constant_types.at(constant->index());
    if (const auto* text = std::get_if<std::string>(&*constant)) {
        text_ = to_utf16(*text);
        value = text_.c_str();
        characters = static_cast<com::U32>(text_.size());
    } else if (type != ElementType::class_type) {
        value = std::visit([](const auto& number) -> const void* { return &number; }, *constant);
    }
}

std::optional<Constant> RawConstant::read() const {
    if (type == ElementType::string) {
        std::u16string units(characters, u'\0');
        if (value) std::memcpy(units.data(), value, units.size() * sizeof(char16_t));
        return to_utf8(units);
    }
    if (type == ElementType::class_type) return Constant(nullptr);
    if (!value) return std::nullopt;
    switch (type) {
        using enum ElementType;
        case boolean: return read_unaligned<std::uint8_t>(value) != 0;
        case char_type: return read_unaligned<char16_t>(value);
        case i1: return read_unaligned<std::int8_t>(value);
        case u1: return read_unaligned<std::uint8_t>(value);
        case i2: return read_unaligned<std::int16_t>(value);
        case u2: return read_unaligned<std::uint16_t>(value);
        case i4: return read_unaligned<std::int32_t>(value);
        case u4: return read_unaligned<std::uint32_t>(value);
        case i8: return read_unaligned<std::int64_t>(value);
        case u8: return read_unaligned<std::uint64_t>(value);
        case r4: return read_unaligned<float>(value);
        case r8: return read_unaligned<double>(value);
        default: return std::nullopt;
    }
}

}  // namespace clrscope::clr

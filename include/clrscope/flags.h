// Bit operators for the enums that are sets of flags.
#pragma once

#include <type_traits>

namespace clrscope {

template <class Enum>
inline constexpr bool is_flag_set = false;

template <class Enum>
concept FlagSet = is_flag_set<Enum>;

template <FlagSet Flags>
constexpr Flags operator|(Flags left, Flags right) {
    using Bits = std::underlying_type_t<Flags>;
    return static_cast<Flags>(static_cast<Bits>(left) | static_cast<Bits>(right));
}

template <FlagSet Flags>
constexpr Flags operator&(Flags left, Flags right) {
    using Bits = std::underlying_type_t<Flags>;
    return static_cast<Flags>(static_cast<Bits>(left) & static_cast<Bits>(right));
}

template <FlagSet Flags>
constexpr Flags operator~(Flags flags) {
    return static_cast<Flags>(~static_cast<std::underlying_type_t<Flags>>(flags));
}

template <FlagSet Flags>
constexpr Flags& operator|=(Flags& left, Flags right) {
    return left = left | right;
}

template <FlagSet Flags>
constexpr Flags& operator&=(Flags& left, Flags right) {
    return left = left & right;
}

// Whether every bit of `wanted` is set.
template <FlagSet Flags>
constexpr bool has_flags(Flags flags, Flags wanted) {
    return (flags & wanted) == wanted;
}

}  // namespace clrscope

// A GUID in the runtime's layout, which can be made from text while compiling.
#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clrscope {

struct Guid {
    std::uint32_t data1 = 0;
    std::uint16_t data2 = 0;
    std::uint16_t data3 = 0;
    std::array<std::uint8_t, 8> data4{};

    constexpr Guid() = default;

    // Malformed text does not compile. For text known only at run time there is parse().
    consteval explicit Guid(std::string_view text) { *this = parse(text).value(); }

    // Takes "8-4-4-4-12" hexadecimal digits in either case, with or without braces.
    static constexpr std::optional<Guid> parse(std::string_view text) {
        if (text.starts_with('{') && text.ends_with('}')) text = text.substr(1, text.size() - 2);
        constexpr std::string_view shape = "11111111-2222-3333-4444-444444444444";
        if (text.size() != shape.size()) return std::nullopt;
        Guid guid;
        std::size_t tail_digits = 0;
        for (std::size_t i = 0; i < shape.size(); ++i) {
            if (shape[i] == '-') {
                if (text[i] != '-') return std::nullopt;
                continue;
            }
            const std::size_t found = std::string_view("0123456789abcdef0123456789ABCDEF").find(text[i]);
            if (found == std::string_view::npos) return std::nullopt;
            const auto append = [&]<class Field>(Field& field) {
                field = static_cast<Field>(field * 16U + found % 16);
            };
            switch (shape[i]) {
                case '1': append(guid.data1); break;
                case '2': append(guid.data2); break;
                case '3': append(guid.data3); break;
                default: append(guid.data4[tail_digits++ / 2]);
            }
        }
        return guid;
    }

    // As it lies in memory and in metadata, and as Guid.ToByteArray() gives it.
    constexpr std::array<std::uint8_t, 16> bytes() const { return std::bit_cast<std::array<std::uint8_t, 16>>(*this); }

    constexpr auto operator<=>(const Guid&) const = default;
};

// Lower case without braces, as Guid.ToString() gives it.
std::string to_string(const Guid& guid);

}  // namespace clrscope

template <>
struct std::hash<clrscope::Guid> {
    std::size_t operator()(const clrscope::Guid& guid) const noexcept {
        return std::hash<std::string_view>{}({reinterpret_cast<const char*>(&guid), sizeof guid});
    }
};

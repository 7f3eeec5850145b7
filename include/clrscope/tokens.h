// Metadata tokens: a type for each table, and Token for a place that takes several kinds.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace clrscope {

// A token's top byte.
enum class TokenKind : std::uint8_t {
    module = 0x00,
    type_ref = 0x01,
    type_def = 0x02,
    field_def = 0x04,
    method_def = 0x06,
    param_def = 0x08,
    interface_impl = 0x09,
    member_ref = 0x0a,
    custom_attribute = 0x0c,
    permission = 0x0e,
    signature = 0x11,
    event = 0x14,
    property = 0x17,
    module_ref = 0x1a,
    type_spec = 0x1b,
    assembly = 0x20,
    assembly_ref = 0x23,
    file = 0x26,
    exported_type = 0x27,
    manifest_resource = 0x28,
    generic_param = 0x2a,
    method_spec = 0x2b,
    generic_param_constraint = 0x2c,
    string = 0x70,
};

enum class ModuleToken : std::uint32_t {};
enum class TypeRefToken : std::uint32_t {};
enum class TypeDefToken : std::uint32_t {};
enum class FieldDefToken : std::uint32_t {};
enum class MethodDefToken : std::uint32_t {};
enum class ParamDefToken : std::uint32_t {};
enum class InterfaceImplToken : std::uint32_t {};
enum class MemberRefToken : std::uint32_t {};
enum class CustomAttributeToken : std::uint32_t {};
enum class PermissionToken : std::uint32_t {};
enum class SignatureToken : std::uint32_t {};
enum class EventToken : std::uint32_t {};
enum class PropertyToken : std::uint32_t {};
enum class ModuleRefToken : std::uint32_t {};
enum class TypeSpecToken : std::uint32_t {};
enum class AssemblyToken : std::uint32_t {};
enum class AssemblyRefToken : std::uint32_t {};
enum class FileToken : std::uint32_t {};
enum class ExportedTypeToken : std::uint32_t {};
enum class ManifestResourceToken : std::uint32_t {};
enum class GenericParamToken : std::uint32_t {};
enum class MethodSpecToken : std::uint32_t {};
enum class GenericParamConstraintToken : std::uint32_t {};
enum class StringToken : std::uint32_t {};

namespace detail {
constexpr TokenKind kind_of(ModuleToken) { return TokenKind::module; }
constexpr TokenKind kind_of(TypeRefToken) { return TokenKind::type_ref; }
constexpr TokenKind kind_of(TypeDefToken) { return TokenKind::type_def; }
constexpr TokenKind kind_of(FieldDefToken) { return TokenKind::field_def; }
constexpr TokenKind kind_of(MethodDefToken) { return TokenKind::method_def; }
constexpr TokenKind kind_of(ParamDefToken) { return TokenKind::param_def; }
constexpr TokenKind kind_of(InterfaceImplToken) { return TokenKind::interface_impl; }
constexpr TokenKind kind_of(MemberRefToken) { return TokenKind::member_ref; }
constexpr TokenKind kind_of(CustomAttributeToken) { return TokenKind::custom_attribute; }
constexpr TokenKind kind_of(PermissionToken) { return TokenKind::permission; }
constexpr TokenKind kind_of(SignatureToken) { return TokenKind::signature; }
constexpr TokenKind kind_of(EventToken) { return TokenKind::event; }
constexpr TokenKind kind_of(PropertyToken) { return TokenKind::property; }
constexpr TokenKind kind_of(ModuleRefToken) { return TokenKind::module_ref; }
constexpr TokenKind kind_of(TypeSpecToken) { return TokenKind::type_spec; }
constexpr TokenKind kind_of(AssemblyToken) { return TokenKind::assembly; }
constexpr TokenKind kind_of(AssemblyRefToken) { return TokenKind::assembly_ref; }
constexpr TokenKind kind_of(FileToken) { return TokenKind::file; }
constexpr TokenKind kind_of(ExportedTypeToken) { return TokenKind::exported_type; }
constexpr TokenKind kind_of(ManifestResourceToken) { return TokenKind::manifest_resource; }
constexpr TokenKind kind_of(GenericParamToken) { return TokenKind::generic_param; }
constexpr TokenKind kind_of(MethodSpecToken) { return TokenKind::method_spec; }
constexpr TokenKind kind_of(GenericParamConstraintToken) { return TokenKind::generic_param_constraint; }
constexpr TokenKind kind_of(StringToken) { return TokenKind::string; }
}  // namespace detail

template <class T>
concept TypedToken = requires(T token) { detail::kind_of(token); };

class Token {
public:
    constexpr Token() = default;
    constexpr explicit Token(std::uint32_t value) : value_(value) {}
    template <TypedToken T>
    constexpr Token(T token) : value_(static_cast<std::uint32_t>(token)) {}

    constexpr std::uint32_t value() const { return value_; }
    constexpr TokenKind kind() const { return static_cast<TokenKind>(value_ >> 24); }
    constexpr std::uint32_t row() const { return value_ & 0x00ffffff; }
    constexpr bool is_nil() const { return row() == 0; }

    // Empty when the token is of another kind.
    template <TypedToken T>
    constexpr std::optional<T> as() const {
        if (kind() != detail::kind_of(T{})) return std::nullopt;
        return T{value_};
    }

    constexpr auto operator<=>(const Token&) const = default;

private:
    std::uint32_t value_ = 0;
};

}  // namespace clrscope

template <>
struct std::hash<clrscope::Token> {
    std::size_t operator()(clrscope::Token token) const noexcept { return token.value(); }
};

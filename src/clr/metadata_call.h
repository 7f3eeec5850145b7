// One call of a metadata slot, with its arguments checked and put in the runtime's form.
#pragma once

#include <forward_list>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clr/buffers.h"
#include "clrscope/metadata_props.h"
#include "clrscope/metadata_scope.h"
#include "clrscope/signature.h"

namespace clrscope::clr {

class TokenKinds {
public:
    constexpr TokenKinds(std::initializer_list<TokenKind> kinds) {
        for (const TokenKind kind : kinds) bits_ |= bit(kind);
    }
    constexpr bool has(TokenKind kind) const { return (bits_ & bit(kind)) != 0; }
    constexpr TokenKinds others() const {
        TokenKinds rest = *this;
        rest.bits_ = ~bits_;
        return rest;
    }

private:
    // No set has TokenKind::string, which is not a table.
    static constexpr std::uint64_t bit(TokenKind kind) {
        return static_cast<unsigned>(kind) < 64 ? std::uint64_t{1} << static_cast<unsigned>(kind) : 0;
    }

    std::uint64_t bits_ = 0;
};

// What the columns that take several kinds take (ECMA-335 II.24.2.6).
namespace kinds {
using enum TokenKind;
inline constexpr TokenKinds type{type_def, type_ref, type_spec};
inline constexpr TokenKinds member{method_def, field_def};
inline constexpr TokenKinds method{method_def, member_ref};
inline constexpr TokenKinds generic_owner{type_def, method_def};
inline constexpr TokenKinds marshalled{field_def, param_def};
inline constexpr TokenKinds secured{type_def, method_def, assembly};
inline constexpr TokenKinds accessed{property, event};
inline constexpr TokenKinds member_parent{type_def, type_ref, type_spec, module_ref, method_def};
inline constexpr TokenKinds resolution_scope{TokenKind::module, module_ref, assembly_ref, type_ref};
inline constexpr TokenKinds attributed = TokenKinds{custom_attribute}.others();
inline constexpr TokenKinds any = TokenKinds{}.others();
}  // namespace kinds

// The runtime converts a name on the stack, which may be a small one.
inline constexpr std::size_t most_name_bytes = 16384;

// The runtime's way of saying "leave it as it is", for flags and numbers.
template <class Value>
Value or_unchanged(std::optional<Value> value) {
    return value.value_or(Value{~com::U32{0}});
}

// A released runtime checks next to nothing: a token of the wrong kind changes a row of another table, and one past
// the end leaves a row half made. So the checks here come first. Each returns what to pass, which lives as long as this
// object. After one has failed, `run` and `get` fail without calling.
class MetaDataCall {
public:
    template <class Interface>
    explicit MetaDataCall(const MetaDataScope<Interface>& scope) : scope_(scope.raw().get()) {}

    void require(Status status);
    void require(bool condition) { require(condition ? HResult::ok : HResult::invalid_argument); }

    Token of_kind(Token token, TokenKinds allowed);
    // A row that the module has.
    Token row(Token token, TokenKinds allowed);
    Token row_or_nil(Token token, TokenKinds allowed) { return token.is_nil() ? Token() : row(token, allowed); }
    template <TypedToken T>
    T row(T token) {
        return T{row(token, {detail::kind_of(token)}).value()};
    }
    template <TypedToken T>
    T row_or_nil(T token) {
        return Token(token).is_nil() ? T{} : row(token);
    }
    template <TypedToken T>
    T row_or(std::optional<T> token, T absent = {}) {
        return token ? row(*token) : absent;
    }
    // These end in a nil token. An empty list becomes null.
    const Token* rows(std::vector<Token> tokens, TokenKinds allowed);
    const Token* rows(const std::vector<MethodDefToken>& methods);

    const char16_t* name(std::string_view text);
    const char16_t* name_or_null(const std::optional<std::string>& text) { return text ? name(*text) : nullptr; }

    // Never null, which would mean "leave it as it is".
    static const std::uint8_t* bytes(Blob blob);
    com::U32 size(Blob blob);
    // The size of a well-formed signature.
    com::U32 signature_size(Blob blob, std::initializer_list<SignatureKind> allowed);

    // The interface `iid` of `scope`.
    com::Object* view(com::Object* scope, const Guid& iid);

    template <class Interface, class Slot, class... Arguments>
    Status run(Slot Interface::* slot, Arguments... arguments) const {
        return status_ ? com::call(scope_, slot, arguments...) : status_;
    }

    // For a slot whose last parameter is its one result.
    template <class Value, class Slot, class... Arguments>
    Result<Value> get(Slot slot, Arguments... arguments) const {
        Value value{};
        return filled_if(run(slot, arguments..., &value), value);
    }

private:
    com::Object* scope_;
    com::Object* importer_ = nullptr;
    Status status_;
    std::forward_list<std::u16string> names_;
    std::forward_list<std::vector<Token>> lists_;
    std::forward_list<ComPtr<com::IUnknown>> views_;
};

}  // namespace clrscope::clr

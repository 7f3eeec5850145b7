// Reads signature blobs (ECMA-335 II.23.2) into the library's trees.
#pragma once

#include <cstdint>
#include <vector>

#include "clrscope/signature.h"
#include "metadata/cursor.h"

namespace clrscope::metadata {

inline constexpr int deepest_signature = 64;
// The runtime's limit.
inline constexpr uint32_t highest_rank = 32;

// A signature's first byte: its kind or calling convention in the low half, and flags above.
namespace signature_head {
inline constexpr uint8_t kind_mask = 0x0f;
inline constexpr uint8_t field = 0x06;
inline constexpr uint8_t locals = 0x07;
inline constexpr uint8_t property = 0x08;
inline constexpr uint8_t method_spec = 0x0a;
inline constexpr uint8_t generic = 0x10;
inline constexpr uint8_t has_this = 0x20;
inline constexpr uint8_t explicit_this = 0x40;
}  // namespace signature_head

constexpr bool is_method_head(uint8_t head) {
    const auto convention = static_cast<CallingConvention>(head & signature_head::kind_mask);
    return convention <= CallingConvention::variable_arguments || convention == CallingConvention::unmanaged;
}

// Every item takes at least a byte and a failed cursor ends every loop, so a false count costs nothing.
class SignatureParser {
public:
    // `part` is one of the members below.
    template <class Tree>
    static Expected<Tree> parse(Bytes blob, Tree (SignatureParser::*part)()) {
        SignatureParser parser(blob);
        Tree tree = (parser.*part)();
        if (parser.cursor_.failed()) return damaged("a signature is malformed, or past the limit of 1 MB or 64 levels");
        return tree;
    }

    MethodSignature method();
    TypeSignature field();
    PropertySignature property();
    std::vector<TypeSignature> locals();
    std::vector<TypeSignature> method_spec();
    TypeSignature type();

private:
    explicit SignatureParser(Bytes blob);

    void require(bool holds);
    bool accept(ElementType marker);
    void add_types(std::vector<TypeSignature>& types, uint32_t count);
    std::vector<TypeSignature> counted_types(uint8_t head);
    Token type_token();
    uint32_t count_up_to(uint32_t most);
    ArrayShape shape();

    Cursor cursor_;
    int depth_ = 0;
};

}  // namespace clrscope::metadata

// Small bodies for tests, in a module whose tokens say what their methods take.
#pragma once

#include "clrscope/il/codec.h"
#include "clrscope/il/op.h"

namespace clrscope::il {

using ByteList = std::vector<std::uint8_t>;

// Every MethodDef is `void()`. A MemberRef is an instance method with as many parameters as its row, and a result.
struct ShapesByRow : CallShapes {
    explicit ShapesByRow(bool own_result) : has_result(own_result) {}

    Result<CallShape> own() const override { return CallShape{.returns_value = has_result}; }
    Result<CallShape> of(Token callee) const override {
        if (callee.kind() == TokenKind::method_spec) return HResult::record_not_found;
        return callee.kind() == TokenKind::method_def ? CallShape{} : CallShape{callee.row(), true, true};
    }

    bool has_result;
};

inline Outcome<Encoded> encoded(const Body& body, bool has_result = false) {
    return encode(body, ShapesByRow(has_result));
}

inline Instruction event(std::uint32_t number) { return op::call(MethodDefToken{0x06000000 | number}); }

inline Code nops(std::size_t count) { return Code(count, op::nop()); }

}  // namespace clrscope::il

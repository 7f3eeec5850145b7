// Turns a method's bytes, from its header to its exception section, into a Body and back.
#pragma once

#include <cstdint>
#include <vector>

#include "clrscope/ids.h"
#include "clrscope/il/body.h"
#include "clrscope/il/outcome.h"

namespace clrscope::il {

// Bytes of instructions, read or written. A body with more fails with HResult::too_big.
inline constexpr std::uint32_t largest_code = 4 << 20;

// Fails with HResult::bad_image_format. Bytes after the method's end are ignored.
Outcome<Body> decode(Blob method);

// What a call does to the stack.
struct CallShape {
    std::uint32_t parameters = 0;  // those that the signature lists
    bool has_implicit_this = false;
    bool returns_value = false;

    bool operator==(const CallShape&) const = default;
};

// Reads the start of a method signature. Fails with HResult::bad_signature.
Result<CallShape> call_shape_of(Blob signature);

// All that encode() needs to know of metadata.
class CallShapes {
public:
    virtual ~CallShapes() = default;

    // Of the method that is being encoded.
    virtual Result<CallShape> own() const = 0;
    // Of the operand of a call, callvirt, newobj or calli.
    virtual Result<CallShape> of(Token callee) const = 0;
};

struct MovedOffset {
    std::uint32_t old_offset = 0;
    std::uint32_t new_offset = 0;

    bool operator==(const MovedOffset&) const = default;
};

struct Encoded {
    std::vector<std::uint8_t> bytes;
    // Where each decoded instruction, with the code that was put before it, now begins. Both offsets rise.
    std::vector<MovedOffset> offsets;
    std::uint16_t max_stack = 0;
};

// Checks operands, labels, regions, control flow and the depth of the stack, but not types, and fails with
// HResult::invalid_argument. A short branch that does not reach becomes a long one; no other instruction changes.
Outcome<Encoded> encode(const Body& body, const CallShapes& shapes);
// For a body whose tokens are not metadata's, such as a DynamicMethod's. The stack is not checked.
Outcome<Encoded> encode(const Body& body, std::uint16_t max_stack);

}  // namespace clrscope::il

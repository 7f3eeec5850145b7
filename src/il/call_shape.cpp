// Reads as much of a method signature (ECMA-335 II.23.2.1) as says what a call does to the stack.
#include "clrscope/il/codec.h"
#include "metadata/cursor.h"

namespace clrscope::il {

// Not the whole parser: every call in every body comes here, and it allocates nothing.
Result<CallShape> call_shape_of(Blob signature) {
    constexpr uint8_t last_plain_convention = 5, unmanaged_convention = 9;
    constexpr uint8_t is_generic = 0x10, has_this = 0x20, explicit_this = 0x40;
    constexpr uint8_t void_type = 0x01, required_modifier = 0x1f, optional_modifier = 0x20;

    metadata::Cursor cursor(signature);
    const uint8_t head = cursor.u8();
    const uint8_t convention = head & 0x0f;
    if ((head & is_generic) != 0) cursor.compressed();
    const uint32_t parameters = cursor.compressed();
    uint8_t result = cursor.u8();
    for (; result == required_modifier || result == optional_modifier; result = cursor.u8()) cursor.compressed();
    if (cursor.failed() || parameters > cursor.rest().size()) return HResult::bad_signature;
    if (convention > last_plain_convention && convention != unmanaged_convention) return HResult::bad_signature;
    return CallShape{parameters, (head & (has_this | explicit_this)) == has_this, result != void_type};
}

}  // namespace clrscope::il

// Where in its IL each instruction of a method's machine code came from.
#pragma once

#include <cstdint>
#include <span>

namespace clrscope::agent {

// It holds until the next one.
struct IlBoundary {
    // What `il_offset` is for code that no instruction gave rise to.
    static constexpr uint32_t unmapped = 0xffffffff;
    static constexpr uint32_t prolog = 0xfffffffe;
    static constexpr uint32_t epilog = 0xfffffffd;

    uint32_t native_offset = 0;
    uint32_t il_offset = 0;
    uint32_t inlinee = 0;  // whose IL it is; 0 for the method's own

    bool is_in_il() const { return il_offset < epilog; }
    bool operator==(const IlBoundary&) const = default;
};

// `boundaries` are in order of native offset. Null before the first.
const IlBoundary* boundary_at(std::span<const IlBoundary> boundaries, uint32_t native_offset);

// For FrameRecord::il_place. A prolog counts as its method's or handler's first statement, and an epilog as the one
// before it.
uint32_t il_place_at(std::span<const IlBoundary> boundaries, uint32_t native_offset);

}  // namespace clrscope::agent

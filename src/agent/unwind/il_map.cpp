// Where in its IL each instruction of a method's machine code came from.
#include "agent/unwind/il_map.h"

#include <algorithm>
#include <iterator>

namespace clrscope::agent {
namespace {

uint32_t first_il_place(const auto& from, const auto& to) {
    const auto found = std::find_if(from, to, [](const IlBoundary& each) { return each.is_in_il(); });
    return found == to ? 0 : found->il_offset + 1;
}

}  // namespace

const IlBoundary* boundary_at(std::span<const IlBoundary> boundaries, uint32_t native_offset) {
    const auto after = std::ranges::upper_bound(boundaries, native_offset, {}, &IlBoundary::native_offset);
    return after == boundaries.begin() ? nullptr : &*std::prev(after);
}

uint32_t il_place_at(std::span<const IlBoundary> boundaries, uint32_t native_offset) {
    const auto after = std::ranges::upper_bound(boundaries, native_offset, {}, &IlBoundary::native_offset);
    if (after == boundaries.begin()) return boundaries.empty() ? 0 : 1;
    const uint32_t il_offset = std::prev(after)->il_offset;
    // Optimised code may have no boundary for its first statements, which then seem to be a part of the prolog.
    if (il_offset == IlBoundary::prolog && std::prev(after)->native_offset == 0) return 1;
    if (il_offset == IlBoundary::unmapped) return 0;
    if (il_offset == IlBoundary::prolog) return first_il_place(after, boundaries.end());
    return first_il_place(std::make_reverse_iterator(after), boundaries.rend());
}

}  // namespace clrscope::agent

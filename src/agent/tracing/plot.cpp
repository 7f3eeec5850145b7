// Address space for one trace's items. What was used of it is never used again, and the rest goes to the next trace.
#include "agent/tracing/plot.h"

#include <utility>

#include "base/pages.h"

namespace clrscope::agent {
namespace {

constexpr size_t largest_page = 64 << 10;

size_t whole_pages_over(size_t size) { return (size + largest_page - 1) / largest_page * largest_page; }

}  // namespace

std::optional<Plot> Plot::with_room_for(size_t size, std::optional<Plot>& left_over) {
    if (left_over && left_over->end_ - left_over->start_ >= size) return std::exchange(left_over, std::nullopt);
    // Twice as much, so that no more is abandoned than has been used.
    const size_t end = whole_pages_over(2 * size);
    auto* const reserved = static_cast<uint8_t*>(reserve_pages(end));
    return reserved ? std::optional(Plot(reserved, 0, end)) : std::nullopt;
}

// Its pages hold nothing else: what is before it has been emptied, and what is after it has not been handed on.
Plot Plot::empty(size_t used) const {
    const size_t first_page = start_ / largest_page * largest_page;
    empty_pages(reserved_ + first_page, whole_pages_over(start_ + used) - first_page);
    return {reserved_, start_ + used, end_};
}

}  // namespace clrscope::agent

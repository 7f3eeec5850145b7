// Supplies the exception that Mono leaves out of its exception-leave event.
//
// One activation of one function raises the throw and all its leaves, and keeps the object on its stack, where it
// cannot move. A handler that throws and catches another does so further down the stack. So the stack's depth tells
// which it is.
#include "mono/thrown.h"

#include <algorithm>
#include <array>

namespace clrscope::mono {
namespace {

struct Throw {
    Address frame;
    void* exception;
};

// That function's frame is over a kilobyte, and callbacks differ by far less.
constexpr Address same_depth = 256;

constinit thread_local std::array<Throw, 8> throws{};
constinit thread_local std::size_t throw_count = 0;

void forget_throws_under(Address frame) {
    while (throw_count != 0 && throws[throw_count - 1].frame < frame) --throw_count;
}

}  // namespace

void remember_thrown(Object exception) noexcept {
    const auto frame = reinterpret_cast<Address>(__builtin_frame_address(0));
    forget_throws_under(frame + same_depth);
    // Most are over, having been caught higher up than this one is thrown.
    if (throw_count == throws.size()) throw_count = std::shift_left(throws.begin(), throws.end(), 1) - throws.begin();
    throws[throw_count++] = {frame, exception.raw()};
}

Object exception_in_flight() noexcept {
    const auto frame = reinterpret_cast<Address>(__builtin_frame_address(0));
    forget_throws_under(frame - same_depth);
    const bool is_found = throw_count != 0 && throws[throw_count - 1].frame < frame + same_depth;
    return Object(is_found ? throws[throw_count - 1].exception : nullptr);
}

}  // namespace clrscope::mono

// What `record -e` chooses from. The values are the format.
#pragma once

#include <cstdint>

namespace clrscope::recording {

enum class Events : uint32_t {
    none = 0,
    cpu = 1,
    wall = 2,
    alloc = 4,
    heap = 8,
    exception = 16,
    lock = 32,
    // These two come with any choice, where the runtime tells of them.
    collections = 64,
    compilations = 128,
};

constexpr Events operator|(Events one, Events other) {
    return static_cast<Events>(static_cast<uint32_t>(one) | static_cast<uint32_t>(other));
}
constexpr Events operator&(Events one, Events other) {
    return static_cast<Events>(static_cast<uint32_t>(one) & static_cast<uint32_t>(other));
}
constexpr bool has_any(Events events, Events wanted) { return (events & wanted) != Events::none; }

}  // namespace clrscope::recording

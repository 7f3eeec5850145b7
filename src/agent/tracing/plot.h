// Address space for one trace's items. What was used of it is never used again, and the rest goes to the next trace.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace clrscope::agent {

class Plot {
public:
    // From `left_over` if that is large enough. None without address space.
    static std::optional<Plot> with_room_for(size_t size, std::optional<Plot>& left_over);

    uint8_t* start() const { return reserved_ + start_; }
    // Gives back the memory of the first `used` bytes, which read as zeros from then on, and returns the rest.
    Plot empty(size_t used) const;

private:
    Plot(uint8_t* reserved, size_t start, size_t end) : reserved_(reserved), start_(start), end_(end) {}

    uint8_t* reserved_;
    size_t start_;
    size_t end_;
};

}  // namespace clrscope::agent

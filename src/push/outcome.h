// What pushing tells its owner.
#pragma once

#include <cstddef>
#include <functional>

#include "base/failure.h"

namespace clrscope::push {

// Counts of periods.
struct Outcome {
    size_t sent = 0;
    size_t waiting = 0;  // on disk, for the next run
    size_t lost = 0;     // refused for good, unreadable, or dropped at the cap
};

// Hears of trouble and of its end, from any thread.
using OnNews = std::function<void(const Failure& news)>;

}  // namespace clrscope::push

// One way of recording this process: by samples or by probes.
#pragma once

#include <chrono>

#include "base/failure.h"

namespace clrscope::agent {

// It is used, and destroyed, by its run's own thread.
class Recorder {
public:
    virtual ~Recorder() = default;

    virtual Expected<> start() = 0;
    // The longest wait before the next `step`.
    virtual std::chrono::nanoseconds step_interval() const = 0;
    virtual Expected<> step() = 0;
    virtual Expected<> finish() = 0;
};

}  // namespace clrscope::agent

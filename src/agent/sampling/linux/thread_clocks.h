// The two kernel objects that signal a thread as it uses CPU time.
//
// Both raise their signal only on the thread's way back to user code, so no system call is ever interrupted.
#pragma once

#include <cstdint>
#include <utility>

#include "base/file.h"
#include "base/process.h"

namespace clrscope::agent {

// Signals on each kernel tick that finds the thread running.
class TickTimer {
public:
    TickTimer() = default;
    // If it fails, the timer is false and errno says why. The signal carries `value`.
    TickTimer(Pid thread, int signal, int value);
    TickTimer(TickTimer&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
    TickTimer& operator=(TickTimer&& other) noexcept {
        std::swap(id_, other.id_);
        return *this;
    }
    ~TickTimer();

    explicit operator bool() const { return id_ >= 0; }

private:
    int id_ = -1;
};

// Signals after each period of the thread's CPU time, if that ends in user code. The signal carries the descriptor.
class PerfClock {
public:
    PerfClock() = default;
    // If it fails, the clock is false and errno says why.
    PerfClock(Pid thread, int signal, uint64_t period_ns);
    PerfClock(PerfClock&&) noexcept = default;
    PerfClock& operator=(PerfClock&&) noexcept = default;
    ~PerfClock();

    explicit operator bool() const { return static_cast<bool>(event_); }
    int descriptor() const { return event_.get(); }
    void switch_to(bool is_on);

private:
    Descriptor event_;
    bool is_on_ = false;
};

// Gives the calling thread an empty table of descriptors, if Linux is 5.9 or later. A descriptor for each thread then
// takes none of the program's numbers, counts towards none of its limits, and reaches none of its children.
bool use_private_descriptors();

}  // namespace clrscope::agent

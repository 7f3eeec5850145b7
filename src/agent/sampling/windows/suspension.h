// Stops a thread for just as long as it takes to copy its registers and its stack.
#pragma once

#include <optional>

#include "agent/sampling/sample_buffer.h"
#include "agent/sampling/windows/system_thread.h"

namespace clrscope::agent {

struct StoppedThread {
    Address instruction = 0;
    // With its registers and its stack, and still to be committed. Null if the buffer is full.
    RawSample* sample = nullptr;
};

class Suspender {
public:
    explicit Suspender(SampleBuffer& buffer);

    // Nothing if the thread has ended. It must not be the calling one.
    std::optional<StoppedThread> capture(const SystemThread& thread) const;

private:
    using LockCall = void NTAPI();

    std::optional<StoppedThread> copy(HANDLE thread, Address information_block) const noexcept;

    SampleBuffer& buffer_;
    LockCall* const hold_off_exit_;
    LockCall* const allow_exit_;
};

// The processor's own.
Registers registers_in(const CONTEXT& context);

}  // namespace clrscope::agent

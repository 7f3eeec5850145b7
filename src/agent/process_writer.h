// Writes the records that describe the process as a whole.
#pragma once

#include "agent/runtime_adapter.h"

namespace clrscope::agent {

// For the thread that made it, whose CPU time it counts as the agent's.
class ProcessWriter {
public:
    // The recording's time starts now.
    ProcessWriter(recording::Encoder& encoder, const RuntimeAdapter& runtime, bool attached);

    recording::Time time_at(uint64_t monotonic_time_ns) const;

    // A runtime that is still starting has not chosen its GC mode, so this is worth calling again later.
    void write_description();
    // The paused time counts as neither the program's nor the agent's.
    void write_usage(uint64_t sampler_cpu_ns, uint64_t paused_cpu_ns = 0);

private:
    recording::Encoder& encoder_;
    const RuntimeAdapter& runtime_;
    recording::ProcessRecord process_;
    uint64_t start_ns_;
    uint64_t process_cpu_at_start_ns_;
    uint64_t own_cpu_at_start_ns_;
};

}  // namespace clrscope::agent

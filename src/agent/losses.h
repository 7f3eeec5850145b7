// Counts what could not be recorded, by reason. Adding is safe in a signal handler.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "recording/encoder.h"

namespace clrscope::agent {

enum class Loss : uint8_t {
    buffer_full,
    output_stalled,
    code_unloaded,
    signal_blocked,
    thread_ended_early,
    thread_ran_briefly,
    thread_found_late,
    events_overflowed,
    count
};

class Losses {
public:
    void add(Loss reason, uint64_t samples, uint64_t cpu_ns) {
        Counter& counter = counters_[static_cast<size_t>(reason)];
        counter.samples += samples;
        counter.cpu_ns += cpu_ns;
    }

    // Writes what has been added since the last call.
    void write_to(recording::Encoder& encoder) {
        constexpr std::array<const char*, static_cast<size_t>(Loss::count)> reasons{
            "the agent's buffer was full",
            "the tool was not reading",
            "code was unloaded before the agent could name it",
            "the thread blocked the sampling signal",
            "threads ended before their first sample",
            "threads ran too briefly to be sampled",
            "native threads ran before the agent found them",
            "the runtime's events came faster than the agent could count them"};
        for (size_t each = 0; each < reasons.size(); ++each) {
            const uint64_t samples = counters_[each].samples.exchange(0);
            const uint64_t cpu_ns = counters_[each].cpu_ns.exchange(0);
            if (samples != 0 || cpu_ns != 0) encoder.write(recording::LossRecord{reasons[each], samples, cpu_ns});
        }
    }

private:
    struct Counter {
        std::atomic<uint64_t> samples = 0;
        std::atomic<uint64_t> cpu_ns = 0;
    };

    std::array<Counter, static_cast<size_t>(Loss::count)> counters_;
};

}  // namespace clrscope::agent

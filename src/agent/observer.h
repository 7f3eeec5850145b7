// Something that a sampling run records beside the CPU's time: waiting, or the runtime's events.
#pragma once

#include "agent/losses.h"
#include "agent/process_writer.h"
#include "agent/recorder.h"
#include "agent/sample_writer.h"

namespace clrscope::agent {

struct ObserverParts {
    const RunParts& run;
    const OwnMemory& memory;
    recording::Encoder& encoder;
    Definitions& definitions;
    SampleWriter& samples;
    const ProcessWriter& process;
    Losses& losses;
};

// It is used, and destroyed, by its run's own thread.
class Observer {
public:
    virtual ~Observer() = default;

    // Adds what it records to `events`.
    virtual Expected<> start(recording::EventsRecord& events) = 0;
    // Nothing is observed after it returns. One `take` and `write` follow, and then `finish`.
    virtual void stop() = 0;

    // Code that was unloaded is forgotten between these two, so `write` unwinds only what `take` has set aside.
    virtual void take() = 0;
    virtual void write() = 0;
    virtual void finish() = 0;

    // Only in a continuous recording, and after a `write`.
    virtual void end_period() {}
    virtual void renew(Renewal& renewal) = 0;

    // Of the threads that it has started.
    virtual uint64_t own_cpu_ns() const { return 0; }
    virtual void on_cpu_sample(const RawSample& /*sample*/, const WrittenStacks& /*stacks*/) {}
};

}  // namespace clrscope::agent
